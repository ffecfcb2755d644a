#include "base/quantile.hpp"

#include <algorithm>
#include <cmath>

#include "base/special.hpp"

namespace onegin {

double normal_quantile(double probability) {
  if (probability > 0.5) return -normal_quantile(1 - probability);
  // Abramowitz and Stegun's 26.2.22 is within 0.003, and each of Halley's steps cubes the error.
  const double root = std::sqrt(-2 * std::log(probability));
  double z = (2.30753 + 0.27061 * root) / (1 + root * (0.99229 + 0.04481 * root)) - root;
  for (int step = 0; step < 2; ++step) {
    const double miss = (normal_cdf(z) - probability) * std::exp((z * z + log_two_pi) / 2);
    z -= miss / (1 + z * miss / 2);
  }
  return z;
}

double sample_quantile(std::span<const double> sorted, double probability) {
  const double position = probability * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                   position - static_cast<double>(below));
}

}  // namespace onegin
