#include "kernels/gaussian.hpp"

#include "kernels/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/gaussian.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd.hpp"
#include "kernels/whitening.hpp"

HWY_BEFORE_NAMESPACE();
namespace onegin::kernels::HWY_NAMESPACE {
namespace {

/// Evaluates `States` states from `first`, for enough independent sums to fill the pipelines.
template <std::size_t States, bool Missing>
void diagonal_states(const Tiles& rows, const Normals& normals, std::size_t first, double* out) {
  const std::size_t columns = rows.columns;
  const double* means = normals.means + first * columns;
  const double* scales = normals.whiteners + first * columns;
  const double* peaks = normals.peaks + first * columns;
  double tops[States] = {};
  for (std::size_t state = 0; !Missing && state < States; ++state) {
    tops[state] = sum({peaks + state * columns, columns});
  }
  for (std::size_t row = 0; row < rows.count * lanes; row += pair * vector_size) {
    const double* values = rows.at(row / lanes, 0) + row % lanes;
    Vector squares[States * pair];
    ONEGIN_UNROLL
    for (Vector& square : squares) square = splat(0);
    for (std::size_t column = 0; column < columns; ++column, values += lanes) {
      ONEGIN_UNROLL
      for (std::size_t index = 0; index < States * pair; ++index) {
        const std::size_t cell = index / pair * columns + column;
        const Vector x = load(values + index % pair * vector_size);
        const Vector z = (x - splat(means[cell])) * splat(scales[cell]);
        if constexpr (Missing) {
          squares[index] += hn::IfThenElseZero(x == x, hn::MulAdd(z, z, splat(-2 * peaks[cell])));
        } else {
          squares[index] = hn::MulAdd(z, z, squares[index]);
        }
      }
    }
    double* to = out + (row / lanes * normals.states + first) * lanes + row % lanes;
    ONEGIN_UNROLL
    for (std::size_t index = 0; index < States * pair; ++index) {
      store(hn::MulAdd(squares[index], splat(-0.5), splat(tops[index / pair])),
            to + index / pair * lanes + index % pair * vector_size);
    }
  }
}

template <bool Missing>
void diagonal(const Tiles& rows, const Normals& normals, double* out) {
  std::size_t first = 0;
  for (; first + 4 <= normals.states; first += 4)
    diagonal_states<4, Missing>(rows, normals, first, out);
  for (; first + 2 <= normals.states; first += 2)
    diagonal_states<2, Missing>(rows, normals, first, out);
  if (first < normals.states) diagonal_states<1, Missing>(rows, normals, first, out);
}

}  // namespace

void diagonal_gaussian(const Tiles& rows, const Normals& normals, double* out) {
  (rows.missing ? diagonal<true> : diagonal<false>)(rows, normals, out);
}

HWY_FLATTEN void full_gaussian(const Tiles& rows, const Normals& normals, double* out) {
  const std::size_t columns = rows.columns;
  for (std::size_t state = 0; state < normals.states; ++state) {
    const double* mean = normals.means + state * columns;
    const double* whitener = normals.whiteners + state * columns * columns;
    for (std::size_t row = 0; row < rows.count * lanes; row += pair * vector_size) {
      const double* values = rows.at(row / lanes, 0) + row % lanes;
      Vector squares[pair] = {splat(0), splat(0)};
      whiten(values, mean, whitener, columns,
             [&](std::size_t /*column*/, std::size_t half, Vector z)
                 HWY_ATTR { squares[half] = hn::MulAdd(z, z, squares[half]); });
      double* to = out + (row / lanes * normals.states + state) * lanes + row % lanes;
      store(log_density(squares[0], normals.peaks[state]), to);
      store(log_density(squares[1], normals.peaks[state]), to + vector_size);
    }
  }
}

}  // namespace onegin::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace onegin::kernels {

HWY_EXPORT(diagonal_gaussian);
HWY_EXPORT(full_gaussian);

void diagonal_gaussian(const Tiles& rows, const Normals& normals, double* out) {
  ONEGIN_DISPATCH(diagonal_gaussian)(rows, normals, out);
}

void full_gaussian(const Tiles& rows, const Normals& normals, double* out) {
  ONEGIN_DISPATCH(full_gaussian)(rows, normals, out);
}

}  // namespace onegin::kernels
#endif
