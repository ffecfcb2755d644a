// Turns correlated normal columns into independent ones; compiled once per instruction set.
#if defined(ONEGIN_KERNELS_WHITENING_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEGIN_KERNELS_WHITENING_HPP
#undef ONEGIN_KERNELS_WHITENING_HPP
#else
#define ONEGIN_KERNELS_WHITENING_HPP
#endif

#include "kernels/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace onegin::kernels::HWY_NAMESPACE {

/// Vectors of rows that are worked on together.
inline constexpr std::size_t pair = 2;

template <std::size_t Rows, class Use>
HWY_INLINE void whiten_some(const double* values, const double* mean, const double* whitener,
                            std::size_t columns, std::size_t first, Use use) {
  whitener += first * columns;
  Vector z[Rows * pair];
  ONEGIN_UNROLL
  for (Vector& part : z) part = splat(0);
  const auto add_column = [&](std::size_t column, std::size_t from_row) HWY_ATTR {
    ONEGIN_UNROLL
    for (std::size_t index = from_row * pair; index < Rows * pair; ++index) {
      const Vector x = load(values + column * lanes + index % pair * vector_size);
      z[index] = hn::MulAdd(x - splat(mean[column]),
                            splat(whitener[index / pair * columns + column]), z[index]);
    }
  };
  for (std::size_t column = 0; column < first; ++column) add_column(column, 0);
  ONEGIN_UNROLL
  for (std::size_t row = 0; row < Rows; ++row) add_column(first + row, row);
  ONEGIN_UNROLL
  for (std::size_t index = 0; index < Rows * pair; ++index)
    use(first + index / pair, index % pair, z[index]);
}

/// Multiplies a pair of vectors of rows, less the mean, by the lower triangular `whitener`, and
/// calls `use(column, half of the pair, result)`.
template <class Use>
HWY_INLINE void whiten(const double* values, const double* mean, const double* whitener,
                       std::size_t columns, Use use) {
  // The short block comes first, where the triangle is narrowest.
  if (columns % 4 == 1) whiten_some<1>(values, mean, whitener, columns, 0, use);
  if (columns % 4 == 2) whiten_some<2>(values, mean, whitener, columns, 0, use);
  if (columns % 4 == 3) whiten_some<3>(values, mean, whitener, columns, 0, use);
  for (std::size_t first = columns % 4; first < columns; first += 4) {
    whiten_some<4>(values, mean, whitener, columns, first, use);
  }
}

/// Minus infinity where overflow has made the sum of squares NaN.
HWY_INLINE Vector log_density(Vector squares, double peak) {
  return hn::IfThenElse(squares == squares, hn::MulAdd(squares, splat(-0.5), splat(peak)),
                        splat(-infinity));
}

}  // namespace onegin::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
