#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "base/numbers.hpp"

namespace onegin {

/// Weights of the two things that a state can do after 1, 2, ... rows: probabilities, or counts.
/// The last age stands for all later ones too.
struct Ageing {
  std::vector<double> leave;
  std::vector<double> stay;
};

/// For a table of the probabilities of lasting 1, 2, ... rows.
Ageing ageing_of(std::span<const double> probabilities);

/// 1 + a negative binomial count, which with an infinite size is Poisson.
struct DurationLaw {
  double rate = 0;  ///< The mean of the count.
  double size = infinity;

  Ageing ageing(std::size_t ages) const;
  /// The ages beyond which a constant chance of leaving changes no probability by more than 1e-12,
  /// or `most` if that is fewer.
  std::size_t ages_needed(std::size_t most) const;
  /// A law under which the counts are at least as likely.
  DurationLaw improved(const Ageing& counts, bool free_rate, bool free_size) const;
};

}  // namespace onegin
