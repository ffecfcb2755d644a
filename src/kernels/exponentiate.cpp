#include "kernels/exponentiate.hpp"

#include <limits>

#include "kernels/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/exponentiate.cpp"
#include <hwy/foreach_target.h>

#include "kernels/likelihoods.hpp"

HWY_BEFORE_NAMESPACE();
namespace onegin::kernels::HWY_NAMESPACE {
namespace {

/// Finite even for impossible rows, so that subtracting it gives no NaN.
void find_largest(const double* logs, std::size_t tiles, std::size_t states, double* offsets) {
  for (std::size_t tile = 0; tile < tiles; ++tile) {
    Vector top[vectors_per_tile];
    for (Vector& part : top) part = splat(std::numeric_limits<double>::lowest());
    for (std::size_t state = 0; state < states; ++state) {
      ONEGIN_UNROLL
      for (Vector& part : top) {
        part = hn::Max(part, load(logs));
        logs += vector_size;
      }
    }
    ONEGIN_UNROLL
    for (const Vector& part : top) {
      store(part, offsets);
      offsets += vector_size;
    }
  }
}

}  // namespace

void exponentiate(double* values, std::size_t tiles, std::size_t states, double* offsets) {
  find_largest(values, tiles, states, offsets);
  for (std::size_t tile = 0; tile < tiles; ++tile, offsets += lanes) {
    for (std::size_t state = 0; state < states; ++state, values += lanes) {
      ONEGIN_UNROLL
      for (std::size_t lane = 0; lane < lanes; lane += vector_size) {
        store(floored_likelihood(load(values + lane), load(offsets + lane)), values + lane);
      }
    }
  }
}

double exponentiate_lane(const double* logs, std::size_t states, double* out) {
  double top = std::numeric_limits<double>::lowest();
  for (std::size_t first = 0; first < states; first += vector_size) {
    store(states_of_lane(logs + first * lanes, states - first, top), out + first);
  }
  for (std::size_t first = 0; first < states; first += vector_size) {
    store(floored_likelihood(load(out + first), splat(top)), out + first);
  }
  return top;
}

void exponentiate_wide(const double* logs, std::size_t tiles, std::size_t states, double* out,
                       double* offsets) {
  const std::size_t plane = states * lanes;
  find_largest(logs, tiles, states, offsets);
  for (std::size_t tile = 0; tile < tiles; ++tile, logs += plane, out += 2 * plane) {
    for (std::size_t index = 0; index < plane; index += vector_size) {
      const Vector relative =
          hn::Sub(load(logs + index), load(offsets + tile * lanes + index % lanes));
      const Vector exponent = hn::Round(hn::Mul(relative, splat(std::numbers::log2e)));
      // The remainder of a log beyond 1e15 has no digits left, and could be of any size.
      const Vector remainder =
          hn::Min(hn::Max(reduce_by_log_two(relative, exponent), splat(-0.5)), splat(0.5));
      store(hn::IfThenZeroElse(hn::Eq(exponent, splat(-infinity)), exp_near_zero(remainder)),
            out + index);
      store(exponent, out + plane + index);
    }
  }
}

}  // namespace onegin::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace onegin::kernels {

HWY_EXPORT(exponentiate);
HWY_EXPORT(exponentiate_lane);
HWY_EXPORT(exponentiate_wide);

double exponentiate_lane(const double* logs, std::size_t states, double* out) {
  return ONEGIN_DISPATCH(exponentiate_lane)(logs, states, out);
}

void exponentiate(double* values, std::size_t tiles, std::size_t states, double* offsets) {
  ONEGIN_DISPATCH(exponentiate)(values, tiles, states, offsets);
}

void exponentiate_wide(const double* logs, std::size_t tiles, std::size_t states, double* out,
                       double* offsets) {
  ONEGIN_DISPATCH(exponentiate_wide)(logs, tiles, states, out, offsets);
}

}  // namespace onegin::kernels
#endif
