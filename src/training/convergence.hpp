#pragma once

#include <algorithm>

namespace onegin::training {

/// How far EM's objective lay from its limit before its latest gain. Near a maximum the gains form
/// a geometric series, whose sum is Aitken's estimate.
inline double remaining_gain(double gain, double previous_gain) {
  constexpr double slowest_rate = 0.9999;
  const double rate =
      previous_gain > 0 ? std::min(gain / previous_gain, slowest_rate) : slowest_rate;
  return gain / (1 - rate);
}

}  // namespace onegin::training
