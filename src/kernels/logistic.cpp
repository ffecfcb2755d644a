#include "kernels/logistic.hpp"

#include <algorithm>

#include "kernels/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/logistic.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace onegin::kernels::HWY_NAMESPACE {

void centre_rows(const Tiles& rows, const double* centres, double* out) {
  for (std::size_t tile = 0; tile < rows.count; ++tile) {
    for (std::size_t column = 0; column < rows.columns; ++column, out += lanes) {
      ONEGIN_UNROLL
      for (std::size_t lane = 0; lane < lanes; lane += vector_size) {
        const Vector value = load(rows.at(tile, column) + lane) - splat(centres[column]);
        store(hn::IfThenElseZero(value == value, value), out + lane);
      }
    }
  }
}

void apply_slopes(const Tiles& rows, std::span<const double> slopes, double* out) {
  for (std::size_t tile = 0; tile < rows.count; ++tile) {
    for (std::size_t first = 0; first < slopes.size(); first += rows.columns, out += lanes) {
      ONEGIN_UNROLL
      for (std::size_t lane = 0; lane < lanes; lane += vector_size) {
        Vector total = splat(0);
        for (std::size_t column = 0; column < rows.columns; ++column) {
          total =
              hn::MulAdd(splat(slopes[first + column]), load(rows.at(tile, column) + lane), total);
        }
        store(total, out + lane);
      }
    }
  }
}

void enter_states(const double* chances, const double* likelihoods, std::size_t tiles,
                  std::size_t states, double* out) {
  const std::size_t plane = states * lanes;
  for (std::size_t tile = 0; tile < tiles; ++tile, likelihoods += plane) {
    for (std::size_t from = 0; from < states; ++from, chances += plane, out += plane) {
      for (std::size_t index = 0; index < plane; index += vector_size) {
        const Vector product = load(chances + index) * load(likelihoods + index);
        store(hn::IfThenZeroElse(product == splat(0), hn::Max(product, splat(likelihood_floor))),
              out + index);
      }
    }
    out = std::copy_n(likelihoods, plane, out);
  }
}

}  // namespace onegin::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace onegin::kernels {

HWY_EXPORT(centre_rows);
HWY_EXPORT(apply_slopes);
HWY_EXPORT(enter_states);

void centre_rows(const Tiles& rows, const double* centres, double* out) {
  ONEGIN_DISPATCH(centre_rows)(rows, centres, out);
}

void apply_slopes(const Tiles& rows, std::span<const double> slopes, double* out) {
  ONEGIN_DISPATCH(apply_slopes)(rows, slopes, out);
}

void enter_states(const double* chances, const double* likelihoods, std::size_t tiles,
                  std::size_t states, double* out) {
  ONEGIN_DISPATCH(enter_states)(chances, likelihoods, tiles, states, out);
}

}  // namespace onegin::kernels
#endif
