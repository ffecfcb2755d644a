#include "applications/tagger/decoder.hpp"

#include <algorithm>
#include <utility>

namespace onegin::tagging {

std::span<const Tag> Decoder::decode(std::span<const Candidates* const> words) {
  const std::span boundary(&model_.boundary(), 1);
  pairs_.assign(1, {1, model_.context(boundary[0].tag, boundary[0])});
  choices_.clear();
  std::span<const Candidate> last = boundary;
  for (const Candidates* word : words) advance(std::exchange(last, *word), *word);
  advance(last, boundary);

  const auto lighter = [](const Pair& one, const Pair& other) { return one.weight < other.weight; };
  std::size_t choice = std::max_element(pairs_.begin(), pairs_.end(), lighter) - pairs_.begin();
  std::size_t next_choice = 0;
  std::size_t next_width = 1;
  std::size_t offset = choices_.size();
  path_.resize(words.size());
  for (std::size_t step = words.size(); step-- > 0;) {
    const Candidates& tags = *words[step];
    path_[step] = tags[choice].tag;
    offset -= next_width * tags.size();
    next_choice = std::exchange(choice, choices_[offset + next_choice * tags.size() + choice]);
    next_width = tags.size();
  }
  return path_;
}

// Every move is possible, so two steps lead from the best pair to any other. The weights then stay
// within a bounded ratio, and dividing by the largest is enough to keep them in range.
void Decoder::advance(std::span<const Candidate> last, std::span<const Candidate> next) {
  const std::size_t earlier_width = pairs_.size() / last.size();
  next_pairs_.clear();
  double largest = 0;
  for (const Candidate& to : next) {
    const Pair* pair = pairs_.data();
    for (const Candidate& from : last) {
      const double first_order = model_.first_order(from, to.tag);
      double best = 0;
      std::uint8_t choice = 0;
      for (std::size_t earlier = 0; earlier < earlier_width; ++earlier, ++pair) {
        const double weight =
            pair->weight * model_.second_order(pair->context, to.tag, first_order);
        choice = weight > best ? static_cast<std::uint8_t>(earlier) : choice;
        best = std::max(best, weight);
      }
      best *= to.emission * model_.kind_probability(from, to);
      largest = std::max(largest, best);
      next_pairs_.push_back({best, model_.context(from.tag, to)});
      choices_.push_back(choice);
    }
  }
  const double scale = 1 / largest;
  for (Pair& pair : next_pairs_) pair.weight *= scale;
  std::swap(pairs_, next_pairs_);
}

}  // namespace onegin::tagging
