#pragma once

#include <algorithm>
#include <cmath>

namespace onegin {

/// Bounds the weighted sum of log(1 + change * v), over values v from 0 to 1 of which only the sums
/// of 1, v and v^2 are known.
///
/// The bounds are the two Gauss-Radau rules. They are exact to second order in `change`, so an
/// M-step that maximises one never lowers the likelihood, yet converges as fast as Newton's method.
class LogSumBounds {
 public:
  LogSumBounds(double weight, double sum, double squares) {
    if (sum <= 0) return;
    // Only rounding breaks these limits.
    const double mean = std::min(sum / weight, 1.0);
    const double variance = std::clamp(squares / weight - mean * mean, 0.0, mean * (1 - mean));
    const double above = variance / mean;
    const double below = mean < 1 ? variance / (1 - mean) : 0;
    const double at_one = mean < 1 ? below / (1 - mean + below) : 0;
    pinned_at_zero_ = {0, mean + above, sum / (mean + above)};
    pinned_at_one_ = {weight * at_one, mean - below, weight * (1 - at_one)};
  }

  double lower(double change) const {
    return (change > 0 ? pinned_at_zero_ : pinned_at_one_)(change);
  }
  double upper(double change) const {
    return (change > 0 ? pinned_at_one_ : pinned_at_zero_)(change);
  }

 private:
  /// Values with the known sums that are all at one end of the range, or else at `node`.
  struct Rule {
    double weight_at_one;
    double node;
    double weight_at_node;

    double operator()(double change) const {
      return weight_at_one * std::log1p(change) + weight_at_node * std::log1p(change * node);
    }
  };

  Rule pinned_at_zero_{};
  Rule pinned_at_one_{};
};

}  // namespace onegin
