// Likelihoods relative to a row's largest. Compiled once per instruction set.
#if defined(ONEGIN_KERNELS_LIKELIHOODS_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEGIN_KERNELS_LIKELIHOODS_HPP
#undef ONEGIN_KERNELS_LIKELIHOODS_HPP
#else
#define ONEGIN_KERNELS_LIKELIHOODS_HPP
#endif

#include <algorithm>
#include <cmath>

#include "kernels/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace onegin::kernels::HWY_NAMESPACE {

HWY_INLINE Vector floored_likelihood(Vector log, Vector offset) {
  const Vector relative = hn::Max(hn::Sub(log, offset), splat(std::log(likelihood_floor)));
  return hn::IfThenZeroElse(hn::Eq(log, splat(-infinity)), exp_in_range(relative));
}

/// Up to a vector's worth of states from one lane of a tile, whose largest raises `top`. They are
/// blended in a register, as a vector cannot be loaded at once from several small stores.
HWY_INLINE Vector states_of_lane(const double* logs, std::size_t states, double& top) {
  Vector gathered = splat(-infinity);
  ONEGIN_UNROLL
  for (std::size_t state = 0; state < vector_size; ++state) {
    if (state == states) break;
    top = std::max(top, logs[state * lanes]);
    const auto own = hn::Eq(hn::Iota(tag, 0), splat(static_cast<double>(state)));
    gathered = hn::IfThenElse(own, splat(logs[state * lanes]), gathered);
  }
  return gathered;
}

}  // namespace onegin::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
