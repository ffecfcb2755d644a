#include "kernels/gaussian.hpp"

#include <algorithm>
#include <limits>

#include "base/scratch.hpp"
#include "base/special.hpp"
#include "kernels/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/gaussian.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace onegin::kernels::HWY_NAMESPACE {
namespace {

/// Vectors of rows that are worked on together.
constexpr std::size_t pair = 2;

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

/// Adds the squares of `Rows` whitened coordinates from `first` to `squares`.
template <std::size_t Rows>
HWY_INLINE void add_whitened(const double* values, const double* mean, const double* whitener,
                             std::size_t columns, std::size_t first, Vector (&squares)[pair]) {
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
  for (std::size_t index = 0; index < Rows * pair; ++index) {
    squares[index % pair] = hn::MulAdd(z[index], z[index], squares[index % pair]);
  }
}

/// Minus infinity where overflow has made the sum of squares NaN.
HWY_INLINE Vector log_density(Vector squares, double peak) {
  return hn::IfThenElse(squares == squares, hn::MulAdd(squares, splat(-0.5), splat(peak)),
                        splat(-infinity));
}

/// Conditions a normal distribution on the observed cells of a vector of rows, one column at a
/// time. Each lane eliminates only its own columns, so no pattern of gaps is a special case.
class Conditioning {
 public:
  Conditioning(std::size_t columns, const double* mean, const double* covariance)
      : columns_(columns),
        mean_(mean),
        covariance_(covariance),
        lower_(columns * (columns + 1) / 2),
        residuals_(columns),
        pivots_(columns) {}

  /// Returns the log density of the observed cells. Only if `whole` are the rest conditioned too.
  HWY_FLATTEN Vector run(const double* values, bool whole) {
    for (std::size_t row = 0; row < columns_; ++row) {
      const Vector x = load(values + row * lanes);
      residuals_[row] = hn::IfThenElseZero(x == x, x - splat(mean_[row]));
      for (std::size_t column = 0; column <= row; ++column) {
        covariance(row, column) = splat(covariance_[row * columns_ + column]);
      }
    }
    Vector squares = splat(0);
    for (std::size_t column = 0; column < columns_; ++column) {
      const Vector x = load(values + column * lanes);
      const Vector variance =
          hn::Max(covariance(column, column), splat(std::numeric_limits<double>::min()));
      const Vector precision = hn::IfThenElseZero(x == x, splat(1) / variance);
      if (!whole) {
        squares += hn::IfThenElseZero(x == x,
                                      hn::MulAdd(residuals_[column] * precision, residuals_[column],
                                                 log(variance) + splat(log_two_pi)));
      }
      eliminate(column, precision, whole ? 0 : column + 1);
    }
    return log_density(squares, 0);
  }

  Vector& covariance(std::size_t row, std::size_t column) const {
    return lower_[row * (row + 1) / 2 + column];
  }

  /// For a missing cell.
  Vector conditional_mean(std::size_t column) const {
    return splat(mean_[column]) - residuals_[column];
  }

 private:
  void eliminate(std::size_t pivot, Vector precision, std::size_t first) {
    const Vector residual = residuals_[pivot];
    Vector* const pivots = pivots_.data();
    for (std::size_t row = first; row < columns_; ++row) {
      pivots[row] = covariance(std::max(row, pivot), std::min(row, pivot));
    }
    for (std::size_t row = first; row < columns_; ++row) {
      const Vector slope = pivots[row] * precision;
      residuals_[row] = hn::NegMulAdd(slope, residual, residuals_[row]);
      Vector* const entries = &covariance(row, 0);
      for (std::size_t column = first; column <= row; ++column) {
        entries[column] = hn::NegMulAdd(slope, pivots[column], entries[column]);
      }
    }
  }

  std::size_t columns_;
  const double* mean_;
  const double* covariance_;
  Scratch<Vector> lower_;
  Scratch<Vector> residuals_;
  Scratch<Vector> pivots_;
};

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
      // The short block comes first, where the triangle is narrowest.
      if (columns % 4 == 1) add_whitened<1>(values, mean, whitener, columns, 0, squares);
      if (columns % 4 == 2) add_whitened<2>(values, mean, whitener, columns, 0, squares);
      if (columns % 4 == 3) add_whitened<3>(values, mean, whitener, columns, 0, squares);
      for (std::size_t first = columns % 4; first < columns; first += 4) {
        add_whitened<4>(values, mean, whitener, columns, first, squares);
      }
      double* to = out + (row / lanes * normals.states + state) * lanes + row % lanes;
      store(log_density(squares[0], normals.peaks[state]), to);
      store(log_density(squares[1], normals.peaks[state]), to + vector_size);
    }
  }
}

void marginal_gaussian(const Tiles& rows, const double* mean, const double* covariance,
                       double* out) {
  Conditioning conditioning(rows.columns, mean, covariance);
  for (std::size_t row = 0; row < rows.count * lanes; row += vector_size) {
    store(conditioning.run(rows.at(row / lanes, 0) + row % lanes, false), out + row);
  }
}

void complete_gaussian(const Tiles& rows, const double* mean, const double* covariance,
                       const double* weights, double* completed, double* scatter) {
  const std::size_t columns = rows.columns;
  Conditioning conditioning(columns, mean, covariance);
  const Scratch<Vector> totals(columns * columns);
  for (Vector& total : totals.span()) total = splat(0);
  for (std::size_t row = 0; row < rows.count * lanes; row += vector_size) {
    const double* values = rows.at(row / lanes, 0) + row % lanes;
    conditioning.run(values, true);
    for (std::size_t column = 0; column < columns; ++column) {
      const Vector x = load(values + column * lanes);
      store(hn::IfThenElse(x == x, x, conditioning.conditional_mean(column)),
            completed + (values - rows.values) + column * lanes);
      const Vector weight = hn::IfThenZeroElse(x == x, load(weights + row));
      for (std::size_t other = 0; other <= column; ++other) {
        totals[column * columns + other] +=
            hn::IfThenElseZero(hn::IsNaN(load(values + other * lanes)),
                               weight * conditioning.covariance(column, other));
      }
    }
  }
  for (std::size_t row = 0; row < columns; ++row) {
    for (std::size_t column = 0; column < columns; ++column) {
      *scatter++ += sum_lanes(totals[std::max(row, column) * columns + std::min(row, column)]);
    }
  }
}

}  // namespace onegin::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace onegin::kernels {

HWY_EXPORT(diagonal_gaussian);
HWY_EXPORT(full_gaussian);
HWY_EXPORT(marginal_gaussian);
HWY_EXPORT(complete_gaussian);

void diagonal_gaussian(const Tiles& rows, const Normals& normals, double* out) {
  ONEGIN_DISPATCH(diagonal_gaussian)(rows, normals, out);
}

void full_gaussian(const Tiles& rows, const Normals& normals, double* out) {
  ONEGIN_DISPATCH(full_gaussian)(rows, normals, out);
}

void marginal_gaussian(const Tiles& rows, const double* mean, const double* covariance,
                       double* out) {
  ONEGIN_DISPATCH(marginal_gaussian)(rows, mean, covariance, out);
}

void complete_gaussian(const Tiles& rows, const double* mean, const double* covariance,
                       const double* weights, double* completed, double* scatter) {
  ONEGIN_DISPATCH(complete_gaussian)(rows, mean, covariance, weights, completed, scatter);
}

}  // namespace onegin::kernels
#endif
