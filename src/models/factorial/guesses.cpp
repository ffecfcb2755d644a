#include "models/factorial/guesses.hpp"

#include <algorithm>

#include "base/numbers.hpp"

namespace onegin {
namespace {

constexpr std::size_t beam_width = 128;
constexpr std::size_t most_leaders = 32;
/// Of log weight, behind the best guess. The worse that one fits its row, the more are kept as
/// steps towards a better.
constexpr double beam_margin = 20;
constexpr double margin_per_misfit = 4;
constexpr std::size_t guess_slots = 8 * beam_width;

}  // namespace

std::span<Guess> Guesses::leaders() {
  return std::span(guesses_).first(std::min(guesses_.size(), most_leaders));
}

void Guesses::clear() {
  guesses_.clear();
  least_ = -infinity;
  index();
}

void Guesses::offer(const Guess& guess) {
  if (!(guess.promise() > least_) && !guesses_.empty()) return;
  const double margin = beam_margin + margin_per_misfit * (guess.prior - guess.score);
  least_ = std::max(least_, guess.promise() - margin);
  std::uint16_t& slot = slot_of(guess.code);
  if (slot == 0) {
    guesses_.push_back(guess);
    slot = static_cast<std::uint16_t>(guesses_.size());
    if (guesses_.size() == guess_slots / 2) prune();
  } else if (guess.score > guesses_[slot - 1].score) {
    guesses_[slot - 1] = guess;
  }
}

void Guesses::prune() {
  const auto better = [](const Guess& left, const Guess& right) {
    return left.promise() > right.promise();
  };
  std::erase_if(guesses_, [&](const Guess& guess) { return guess.promise() < least_; });
  if (guesses_.size() > beam_width) {
    std::ranges::nth_element(guesses_, guesses_.begin() + beam_width, better);
    least_ = guesses_[beam_width].promise();
    guesses_.resize(beam_width);
  }
  std::ranges::partial_sort(guesses_, guesses_.begin() + std::ssize(leaders()), better);
  index();
}

std::uint16_t& Guesses::slot_of(Code code) {
  constexpr Code golden_ratio = 0x9e3779b97f4a7c15;
  for (std::size_t place = code * golden_ratio >> 40;; ++place) {
    std::uint16_t& slot = slots_[place % guess_slots];
    if (slot == 0 || guesses_[slot - 1].code == code) return slot;
  }
}

void Guesses::index() {
  slots_.assign(guess_slots, 0);
  std::uint16_t count = 0;
  for (const Guess& guess : guesses_) slot_of(guess.code) = ++count;
}

}  // namespace onegin
