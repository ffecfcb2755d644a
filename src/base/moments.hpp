#pragma once

#include <cstddef>
#include <span>

#include "onegin/statistics.hpp"

namespace onegin {

/// Adds one record of centred moments (see Section) to another.
inline void merge_moments(std::size_t dimensions, const double* from, double* into) {
  if (from[0] == 0) return;
  const double share = from[0] / (into[0] + from[0]);
  const double cross_weight = into[0] * share;
  const double* from_mean = from + 1;
  double* mean = into + 1;
  for (std::size_t row = 0; row < dimensions; ++row) {
    const double shift = cross_weight * (from_mean[row] - mean[row]);
    const std::size_t first = 1 + dimensions + row * dimensions;
    for (std::size_t column = 0; column < dimensions; ++column) {
      into[first + column] += from[first + column] + shift * (from_mean[column] - mean[column]);
    }
  }
  for (std::size_t row = 0; row < dimensions; ++row) {
    mean[row] += share * (from_mean[row] - mean[row]);
  }
  into[0] += from[0];
}

/// The number of values in statistics with this layout.
std::size_t layout_size(std::span<const Section> layout);

}  // namespace onegin
