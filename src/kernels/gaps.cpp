#include "kernels/gaps.hpp"

#include <algorithm>
#include <cmath>

#include "base/scratch.hpp"
#include "base/special.hpp"
#include "kernels/dispatch.hpp"
#include "kernels/layout.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/gaps.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd.hpp"
#include "kernels/whitening.hpp"

HWY_BEFORE_NAMESPACE();
namespace onegin::kernels::HWY_NAMESPACE {
namespace {

/// The lanes of one tile hold the results.
HWY_INLINE void dot(const double* left, const double* right, std::size_t columns, double* out) {
  Vector totals[vectors_per_tile];
  ONEGIN_UNROLL
  for (Vector& total : totals) total = splat(0);
  for (std::size_t first = 0; first < columns * lanes; first += lanes) {
    ONEGIN_UNROLL
    for (std::size_t part = 0; part < vectors_per_tile; ++part) {
      const std::size_t index = first + part * vector_size;
      totals[part] = hn::MulAdd(load(left + index), load(right + index), totals[part]);
    }
  }
  ONEGIN_UNROLL
  for (std::size_t part = 0; part < vectors_per_tile; ++part)
    store(totals[part], out + part * vector_size);
}

HWY_INLINE void subtract_multiple(const double* factors, const double* values, std::size_t columns,
                                  double* from) {
  for (std::size_t lane = 0; lane < lanes; lane += vector_size) {
    const Vector factor = load(factors + lane);
    for (std::size_t index = lane; index < columns * lanes; index += lanes) {
      store(hn::NegMulAdd(factor, load(values + index), load(from + index)), from + index);
    }
  }
}

HWY_INLINE Vector inverse_or_zero(Vector x) {
  return hn::IfThenElseZero(x > splat(0), splat(1) / x);
}

std::size_t most_gaps(const GappedRows& gapped, std::size_t tile) {
  const double* gaps = gapped.gaps + tile * gapped.rows.stride;
  std::size_t count = 0;
  const auto is_gap = [](double column) { return !std::isnan(column); };
  for (; count < gapped.rows.columns && std::any_of(gaps, gaps + lanes, is_gap); gaps += lanes)
    ++count;
  return count;
}

/// The conditional means of the missing cells are the values that make the whitened row shortest,
/// and that least length gives the density of the observed cells. This solves that least-squares
/// problem in each lane of a tile, at a cost of columns * gaps^2, so no pattern of
/// gaps needs a factorisation of its own.
class GapSolver {
 public:
  GapSolver(const GappedRows& gapped, const Normal& normal)
      : gapped_(gapped),
        normal_(normal),
        columns_(gapped.rows.columns),
        room_(room(gapped)),
        table_((columns_ + 1) * look_up_stride(columns_)),
        directions_((room_ + 1) * columns_ * lanes),
        slopes_((room_ + 1) * (room_ + 1) * lanes) {
    std::fill_n(table_.data(), table_.size(), 0.0);
    for (std::size_t row = 0; row < columns_; ++row) {
      for (std::size_t column = 0; column <= row; ++column) {
        table_[column * look_up_stride(columns_) + row] = normal.whitener[row * columns_ + column];
      }
    }
  }

  /// Leaves the tile in `filled`, with the mean in its gaps.
  HWY_FLATTEN void solve(std::size_t tile, double* filled) {
    gaps_ = gapped_.gaps + tile * gapped_.rows.stride;
    count_ = most_gaps(gapped_, tile);
    for (std::size_t index = 0; index < columns_ * lanes; index += vector_size) {
      const Vector x = load(gapped_.rows.at(tile, 0) + index);
      store(hn::IfThenElse(x == x, x, splat(normal_.mean[index / lanes])), filled + index);
    }
    for (std::size_t lane = 0; lane < lanes; lane += pair * vector_size) {
      double* residual = direction(count_) + lane;
      whiten(filled + lane, normal_.mean, normal_.whitener, columns_,
             [=](std::size_t column, std::size_t half, Vector z)
                 HWY_ATTR { store(z, residual + column * lanes + half * vector_size); });
    }
    kernels::look_up({gaps_, count_, 1, lanes, true}, table_.data(), columns_,
                     look_up_stride(columns_), columns_, direction(0), nullptr);
    if (solve_normal_equations()) return;
    for (std::size_t gap = 0; gap <= count_; ++gap) project_out(gap);
  }

  void log_densities(double* out) const {
    for (std::size_t lane = 0; lane < lanes; lane += vector_size) {
      Vector squares = load(slope(count_, count_) + lane);
      for (std::size_t gap = 0; gap < count_; ++gap) {
        const Vector variance = load(slope(gap, gap) + lane);
        squares -= hn::IfThenElseZero(variance > splat(0), log(variance) + splat(log_two_pi));
      }
      store(log_density(squares, normal_.peak), out + lane);
    }
  }

  void complete(const double* weights, double* filled, double* scatter) {
    invert_slopes();
    for (std::size_t gap = 0; gap < count_; ++gap) {
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        if (has_gap(gap, lane))
          filled[column_of(gap, lane) * lanes + lane] += slope(gap, count_)[lane];
      }
      for (std::size_t other = 0; other <= gap; ++other)
        add_covariance(gap, other, weights, scatter);
    }
  }

 private:
  static std::size_t room(const GappedRows& gapped) {
    std::size_t most = 0;
    for (std::size_t tile = 0; tile < gapped.rows.count; ++tile)
      most = std::max(most, most_gaps(gapped, tile));
    return most;
  }

  /// The whitener's column for each gap, and then the whitened row.
  double* direction(std::size_t gap) const { return &directions_[gap * columns_ * lanes]; }

  /// The triangular factor, whose diagonal of ones gives way to the inverse squared lengths of the
  /// directions; those are 0 in a lane that has fewer gaps. The last is the squared
  /// length that is left of the row.
  double* slope(std::size_t row, std::size_t column) const {
    return &slopes_[(row * (count_ + 1) + column) * lanes];
  }

  bool has_gap(std::size_t gap, std::size_t lane) const {
    return !std::isnan(gaps_[gap * lanes + lane]);
  }

  std::size_t column_of(std::size_t gap, std::size_t lane) const {
    return static_cast<std::size_t>(static_cast<int>(gaps_[gap * lanes + lane]));
  }

  /// The quick way, which touches the directions only once. Returns false if it cancelled more than
  /// four digits, as it does when columns nearly duplicate each other.
  bool solve_normal_equations() {
    for (std::size_t gap = 0; gap <= count_; ++gap) {
      // The whitener is triangular, so a direction starts at its own column.
      std::size_t start = gap < count_ ? columns_ : 0;
      for (std::size_t lane = 0; gap < count_ && lane < lanes; ++lane) {
        if (has_gap(gap, lane)) start = std::min(start, column_of(gap, lane));
      }
      for (std::size_t other = 0; other <= gap; ++other) {
        dot(direction(other) + start * lanes, direction(gap) + start * lanes, columns_ - start,
            slope(other, gap));
      }
    }
    auto sound = hn::FirstN(tag, vector_size);
    for (std::size_t gap = 0; gap <= count_; ++gap) {
      for (std::size_t lane = 0; lane < lanes; lane += vector_size) {
        sound = hn::And(sound, factor_column(gap, lane));
      }
    }
    return hn::AllTrue(tag, sound);
  }

  /// Turns a column of dot products into what Gram-Schmidt would leave there.
  HWY_INLINE hn::Mask<Tag> factor_column(std::size_t gap, std::size_t lane) {
    for (std::size_t row = 1; row < gap; ++row) {
      Vector product = load(slope(row, gap) + lane);
      for (std::size_t above = 0; above < row; ++above) {
        product =
            hn::NegMulAdd(load(slope(above, row) + lane), load(slope(above, gap) + lane), product);
      }
      store(product, slope(row, gap) + lane);
    }
    const Vector whole = load(slope(gap, gap) + lane);
    Vector length = whole;
    for (std::size_t row = 0; row < gap; ++row) {
      const Vector product = load(slope(row, gap) + lane);
      const Vector scaled = product * load(slope(row, row) + lane);
      length = hn::NegMulAdd(scaled, product, length);
      store(scaled, slope(row, gap) + lane);
    }
    store(gap < count_ ? inverse_or_zero(length) : length, slope(gap, gap) + lane);
    // The row's own length needs only absolute accuracy when it is small.
    return (gap < count_ ? length : length + splat(1)) >= splat(1e-4) * whole;
  }

  /// A step of Gram-Schmidt.
  void project_out(std::size_t gap) {
    for (std::size_t other = gap; other <= count_; ++other) {
      dot(direction(gap), direction(other), columns_, slope(gap, other));
    }
    for (std::size_t lane = 0; gap < count_ && lane < lanes; lane += vector_size) {
      const Vector inverse = inverse_or_zero(load(slope(gap, gap) + lane));
      store(inverse, slope(gap, gap) + lane);
      for (std::size_t other = gap + 1; other <= count_; ++other) {
        store(load(slope(gap, other) + lane) * inverse, slope(gap, other) + lane);
      }
    }
    for (std::size_t other = gap + 1; other <= count_; ++other) {
      subtract_multiple(slope(gap, other), direction(gap), columns_, direction(other));
    }
  }

  /// In place. The last column becomes each missing cell's distance from the mean.
  void invert_slopes() {
    for (std::size_t lane = 0; lane < lanes; lane += vector_size) {
      for (std::size_t row = count_; row-- > 0;) {
        for (std::size_t column = count_; column > row; --column) {
          Vector total = load(slope(row, column) + lane);
          for (std::size_t between = row + 1; between < column; ++between) {
            total = hn::MulAdd(load(slope(row, between) + lane),
                               load(slope(between, column) + lane), total);
          }
          store(hn::Neg(total), slope(row, column) + lane);
        }
      }
    }
  }

  void add_covariance(std::size_t gap, std::size_t other, const double* weights,
                      double* scatter) const {
    HWY_ALIGN double weighted[lanes];
    for (std::size_t lane = 0; lane < lanes; lane += vector_size) {
      Vector total = load(slope(gap, gap) + lane);
      if (other != gap) total *= load(slope(other, gap) + lane);
      for (std::size_t later = gap + 1; later < count_; ++later) {
        total = hn::MulAdd(load(slope(gap, later) + lane) * load(slope(later, later) + lane),
                           load(slope(other, later) + lane), total);
      }
      store(total * load(weights + lane), weighted + lane);
    }
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      if (!has_gap(gap, lane)) continue;
      const std::size_t row = column_of(gap, lane);
      const std::size_t column = column_of(other, lane);
      scatter[column * columns_ + row] = scatter[row * columns_ + column] += weighted[lane];
    }
  }

  GappedRows gapped_;
  Normal normal_;
  std::size_t columns_;
  std::size_t room_;  ///< The most gaps in any row.
  Scratch<> table_;   ///< The whitener's columns, for `look_up`.
  Scratch<> directions_;
  Scratch<> slopes_;
  const double* gaps_ = nullptr;  ///< Of the current tile.
  std::size_t count_ = 0;         ///< The most gaps in a row of it.
};

}  // namespace

void marginal_gaussian(const GappedRows& gapped, const Normal& normal, double* out) {
  GapSolver solver(gapped, normal);
  const Scratch filled(gapped.rows.columns * lanes);
  for (std::size_t tile = 0; tile < gapped.rows.count; ++tile) {
    solver.solve(tile, filled.data());
    solver.log_densities(out + tile * lanes);
  }
}

void complete_gaussian(const GappedRows& gapped, const Normal& normal, const double* weights,
                       double* completed, double* scatter) {
  GapSolver solver(gapped, normal);
  for (std::size_t tile = 0; tile < gapped.rows.count; ++tile, completed += gapped.rows.stride) {
    solver.solve(tile, completed);
    solver.complete(weights + tile * lanes, completed, scatter);
  }
}

}  // namespace onegin::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace onegin::kernels {

HWY_EXPORT(marginal_gaussian);
HWY_EXPORT(complete_gaussian);

void marginal_gaussian(const GappedRows& gapped, const Normal& normal, double* out) {
  ONEGIN_DISPATCH(marginal_gaussian)(gapped, normal, out);
}

void complete_gaussian(const GappedRows& gapped, const Normal& normal, const double* weights,
                       double* completed, double* scatter) {
  ONEGIN_DISPATCH(complete_gaussian)(gapped, normal, weights, completed, scatter);
}

}  // namespace onegin::kernels
#endif
