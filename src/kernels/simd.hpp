// Vector types and arithmetic for the kernels. Highway compiles this once per instruction set,
// hence the alternating include guard.
#if defined(ONEGIN_KERNELS_SIMD_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEGIN_KERNELS_SIMD_HPP
#undef ONEGIN_KERNELS_SIMD_HPP
#else
#define ONEGIN_KERNELS_SIMD_HPP
#endif

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include <cstddef>
#include <cstdint>
#include <numbers>

#include "base/numbers.hpp"
#include "onegin/tiles.hpp"

/// Unrolls a loop of constant length, so that arrays of vectors stay in registers.
#define ONEGIN_UNROLL _Pragma("GCC unroll 16")
/// For a loop that is either of constant length up to four, or long.
#define ONEGIN_UNROLL_FEW _Pragma("GCC unroll 4")

HWY_BEFORE_NAMESPACE();
namespace onegin::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<double, 8>;
using Vector = hn::Vec<Tag>;
inline constexpr Tag tag;
inline constexpr std::size_t vector_size = hn::MaxLanes(tag);
inline constexpr std::size_t vectors_per_tile = lanes / vector_size;
inline constexpr std::size_t register_count = vector_size == 8 || HWY_ARCH_ARM_A64 ? 32 : 16;

HWY_INLINE Vector load(const double* from) { return hn::LoadU(tag, from); }
HWY_INLINE void store(Vector value, double* to) { hn::StoreU(value, tag, to); }
HWY_INLINE Vector splat(double value) { return hn::Set(tag, value); }
HWY_INLINE double sum_lanes(Vector value) { return hn::GetLane(hn::SumOfLanes(tag, value)); }

/// Adding this leaves a whole number, plus the exponent bias, in the low bits of a double.
inline constexpr double exponent_shifter = 0x1.8p52 + 1023;

/// 2^n from n + exponent_shifter.
template <class V>
HWY_INLINE V shifted_power_of_two(V shifted) {
  const hn::DFromV<V> d;
  return hn::BitCast(d,
                     hn::ShiftLeft<52>(hn::BitCast(hn::RebindToUnsigned<decltype(d)>(), shifted)));
}

/// 2^n for whole n from -1022 to 1023, and 0 for -1023.
template <class V>
HWY_INLINE V power_of_two(V n) {
  return shifted_power_of_two(hn::Add(n, hn::Set(hn::DFromV<V>(), exponent_shifter)));
}

/// floor(log2(x)) for normal x > 0, and -1023 for 0.
template <class V>
HWY_INLINE V exponent_of(V x) {
  const hn::DFromV<V> d;
  const hn::RebindToUnsigned<decltype(d)> bits;
  const V biased = hn::BitCast(d, hn::ShiftRight<52>(hn::BitCast(bits, x)));
  return hn::Sub(hn::Or(biased, hn::Set(d, 0x1p52)), hn::Set(d, 0x1p52 + 1023));
}

/// x - n log 2, without losing the digits that cancel.
HWY_INLINE Vector reduce_by_log_two(Vector x, Vector n) {
  constexpr double high = 0x1.62e42feep-1;
  constexpr double low = 0x1.a39ef35793c76p-33;
  return hn::NegMulAdd(n, splat(low), hn::NegMulAdd(n, splat(high), x));
}

/// e^r for |r| up to log(2) / 2, from its Taylor series.
HWY_INLINE Vector exp_near_zero(Vector r) {
  double coefficient = 1.0 / 479001600;
  Vector total = splat(coefficient);
  ONEGIN_UNROLL
  for (int order = 12; order > 2; --order) {
    coefficient *= order;
    total = hn::MulAdd(total, r, splat(coefficient));
  }
  return hn::MulAdd(hn::MulAdd(total, r, splat(1)), r, splat(1));
}

/// e^x for x from -708 to 709.
HWY_INLINE Vector exp_in_range(Vector x) {
  const Vector shifted = hn::MulAdd(x, splat(std::numbers::log2e), splat(exponent_shifter));
  const Vector n = hn::Sub(shifted, splat(exponent_shifter));
  return hn::Mul(exp_near_zero(reduce_by_log_two(x, n)), shifted_power_of_two(shifted));
}

/// e^x for x up to 709. Results that would be subnormal are 0.
HWY_INLINE Vector exp(Vector x) {
  const Vector least = splat(-708);
  return hn::IfThenZeroElse(hn::Lt(x, least), exp_in_range(hn::Max(x, least)));
}

/// log(x) for finite x >= 0; minus infinity at 0.
HWY_INLINE Vector log(Vector x) {
  return hn::IfThenElse(hn::Eq(x, splat(0)), splat(-infinity), hn::Log(tag, x));
}

/// Exchanges the rows and columns of a square of vectors.
HWY_INLINE void transpose([[maybe_unused]] Vector (&square)[vector_size]) {
#if HWY_TARGET != HWY_SCALAR
  constexpr std::size_t half = vector_size / 2;
  ONEGIN_UNROLL
  for (std::size_t round = 1; round < vector_size; round *= 2) {
    Vector next[vector_size];
    ONEGIN_UNROLL
    for (std::size_t pair = 0; pair < half; ++pair) {
      next[pair] = hn::ConcatEven(tag, square[2 * pair + 1], square[2 * pair]);
      next[half + pair] = hn::ConcatOdd(tag, square[2 * pair + 1], square[2 * pair]);
    }
    ONEGIN_UNROLL
    for (std::size_t row = 0; row < vector_size; ++row) square[row] = next[row];
  }
#endif
}

}  // namespace onegin::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
