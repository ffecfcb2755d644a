#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numeric>
#include <span>

namespace onegin {

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// How far from 1 the sum of a distribution may be, which allows for single precision.
inline constexpr double sum_tolerance = 1e-6;

constexpr std::size_t divide_up(std::size_t value, std::size_t divisor) {
  return (value + divisor - 1) / divisor;
}

constexpr std::size_t round_up(std::size_t value, std::size_t multiple) {
  return divide_up(value, multiple) * multiple;
}

inline double sum(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

/// The position of the first of the largest values.
inline std::size_t argmax(std::span<const double> values) {
  return std::max_element(values.begin(), values.end()) - values.begin();
}

/// Returns what it subtracted. Logarithms of zeros alone are left as they are.
inline double subtract_largest(std::span<double> logs) {
  const double top = logs[argmax(logs)];
  if (top == -infinity) return top;
  for (double& value : logs) value -= top;
  return top;
}

inline double log_sum_exp(std::span<const double> logs) {
  const double top = logs[argmax(logs)];
  if (top == -infinity) return top;
  double total = 0;
  for (const double value : logs) total += std::exp(value - top);
  return top + std::log(total);
}

}  // namespace onegin
