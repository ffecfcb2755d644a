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
  LogSumBounds(double weight, double sum, double squares)
      : weight_(weight),
        from_zero_(free_node(weight, sum, squares)),
        from_one_(free_node(weight, weight - sum, weight - 2 * sum + squares)) {}

  double lower(double change) const {
    return change > 0 ? pinned_at_zero(change) : pinned_at_one(change);
  }
  double upper(double change) const {
    return change > 0 ? pinned_at_one(change) : pinned_at_zero(change);
  }

 private:
  /// A rule has one node at an end of the range, and this one at a distance from that end.
  struct Node {
    double distance;
    double weight;
  };

  static Node free_node(double weight, double sum, double squares) {
    if (sum <= 0) return {0, 0};
    // Only rounding puts the node beyond these limits.
    const double distance = std::min(std::max(squares / sum, sum / weight), 1.0);
    return {distance, sum / distance};
  }

  double pinned_at_zero(double change) const {
    return from_zero_.weight * std::log1p(change * from_zero_.distance);
  }

  double pinned_at_one(double change) const {
    return (weight_ - from_one_.weight) * std::log1p(change) +
           from_one_.weight * std::log1p(change * (1 - from_one_.distance));
  }

  double weight_;
  Node from_zero_;
  Node from_one_;
};

}  // namespace onegin
