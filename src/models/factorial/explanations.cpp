#include "models/factorial/explanations.hpp"

#include <algorithm>
#include <cmath>

#include "base/numbers.hpp"

namespace onegin {
namespace {

constexpr std::size_t most_switches = 512;
constexpr std::size_t most_explanations = 40;
constexpr double explanation_margin = 11;  ///< Of log weight, behind the best of a row.
constexpr double most_sets_to_try = 2e4;

std::vector<Switch> list_switches(const Chains& chains, std::span<const Matrix> effects) {
  std::vector<Switch> switches;
  for (std::size_t chain = 0; chain < effects.size(); ++chain) {
    const Matrix& own = effects[chain];
    const std::size_t size = own.rows();
    for (std::size_t entry = 0; entry < size * size; ++entry) {
      const double chance = chains.transitions(chain)[entry] / static_cast<double>(size);
      if (entry / size == entry % size || chance == 0) continue;
      Switch& added = switches.emplace_back(Switch{chain, entry, std::log(chance)});
      for (std::size_t column = 0; column < own.columns(); ++column) {
        added.jump.push_back(own(entry % size, column) - own(entry / size, column));
      }
    }
  }
  std::stable_sort(switches.begin(), switches.end(), [](const Switch& left, const Switch& right) {
    return left.log_odds > right.log_odds;
  });
  switches.resize(std::min(switches.size(), most_switches));
  return switches;
}

/// Tries no switch, then each one, each two and each three, as far as their odds could matter.
class JumpSearch {
 public:
  JumpSearch(std::span<const Switch> switches, std::size_t columns)
      : switches_(switches), rests_(Matrix::unset(set_.switches.size() + 1, columns)) {
    const auto count = static_cast<double>(switches.size());
    for (double sets = count * count / 2; deepest_ < set_.switches.size(); sets *= count / 3) {
      if (sets > most_sets_to_try) break;
      ++deepest_;
    }
  }

  void explain(std::span<const double> before, std::span<const double> row,
               std::vector<Explanation>& out) {
    std::ranges::transform(row, before, rests_.row(0).begin(), std::minus());
    found_.clear();
    least_ = -infinity;
    for (std::size_t size = 0; size <= deepest_; ++size) extend(0, 0, size, 0);
    std::erase_if(found_, [&](const Found& found) { return found.log_weight < least_; });
    std::sort(found_.begin(), found_.end(), [](const Found& left, const Found& right) {
      return left.log_weight > right.log_weight;
    });
    found_.resize(std::min(found_.size(), most_explanations));
    for (const Found& found : found_) {
      out.push_back({found.set.switches, found.set.count, std::exp(found.log_density)});
    }
  }

 private:
  struct Found {
    Explanation set;
    double log_density;
    double log_weight;
  };

  /// Adds switches, from `first` on, to the `count` that are chosen until they are `size`.
  void extend(std::uint32_t first, std::uint32_t count, std::size_t size, double log_odds) {
    if (count == size) return weigh(count, log_odds);
    const auto wanted = static_cast<double>(size - count);
    for (std::uint32_t index = first; index < switches_.size(); ++index) {
      const Switch& next = switches_[index];
      if (log_odds + wanted * next.log_odds < least_) return;
      // Most last switches fail on the first column alone.
      const double gap = rests_(count, 0) - next.jump[0];
      if (wanted == 1 && log_odds + next.log_odds + log_density(gap * gap) < least_) continue;
      const auto same = [&](std::uint32_t other) { return switches_[other].chain == next.chain; };
      if (std::ranges::any_of(std::span(set_.switches).first(count), same)) continue;
      set_.switches.at(count) = index;
      std::ranges::transform(rests_.row(count), next.jump, rests_.row(count + 1).begin(),
                             std::minus());
      extend(index + 1, count + 1, size, log_odds + next.log_odds);
    }
  }

  /// A jump has the noise of two rows.
  double log_density(double squares) const {
    return std::min(2 * static_cast<double>(rests_.columns()) - squares, 0.0) / 4;
  }

  void weigh(std::uint32_t count, double log_odds) {
    const double fit = log_density(dot(rests_.row(count), rests_.row(count)));
    if (!(log_odds + fit > least_)) return;
    set_.count = count;
    found_.push_back({set_, fit, log_odds + fit});
    least_ = std::max(least_, log_odds + fit - explanation_margin);
  }

  std::span<const Switch> switches_;
  Explanation set_;
  Matrix rests_;  ///< What is left of the jump after each number of the chosen switches.
  std::size_t deepest_ = 1;
  double least_ = 0;
  std::vector<Found> found_;
};

}  // namespace

Explanations::Explanations(const Chains& chains, const Standardised& data)
    : switches_(list_switches(chains, data.effects)) {
  JumpSearch search(switches_, data.rows.columns());
  std::size_t row = 0;
  for (const std::size_t length : data.lengths) {
    for (std::size_t step = 0; step < length; ++step, ++row) {
      if (step > 0 && !data.missing(row) && !data.missing(row - 1)) {
        search.explain(data.rows.row(row - 1), data.rows.row(row), all_);
      }
      offsets_.push_back(all_.size());
    }
  }
}

}  // namespace onegin
