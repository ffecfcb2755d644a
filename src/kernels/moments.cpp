#include "kernels/moments.hpp"

#include <algorithm>
#include <array>

#include "base/moments.hpp"
#include "base/scratch.hpp"
#include "kernels/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/moments.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace onegin::kernels::HWY_NAMESPACE {
namespace {

/// Numbers in a record of one dimension.
constexpr std::size_t record_size = 3;

/// One state's weights.
struct StateWeights {
  const double* values;
  std::size_t stride;
};

StateWeights weights_of(const Weights& weights, std::size_t state) {
  return {weights.values + state * lanes, weights.states * lanes};
}

/// For each cell: the weight, and the weighted differences from a centre and their squares.
struct ShiftedSums {
  double* weights;
  double* firsts;
  double* seconds;

  ShiftedSums from(std::size_t cell) const {
    return {weights + cell, firsts + cell, seconds + cell};
  }
};

template <std::size_t Columns, bool Missing>
void sum_shifted(const Tiles& rows, StateWeights weights, const double* centres, ShiftedSums out) {
  Vector totals[Columns], firsts[Columns], seconds[Columns];
  ONEGIN_UNROLL
  for (std::size_t column = 0; column < Columns; ++column) {
    totals[column] = firsts[column] = seconds[column] = splat(0);
  }
  for (std::size_t tile = 0; tile < rows.count; ++tile) {
    ONEGIN_UNROLL
    for (std::size_t lane = 0; lane < lanes; lane += vector_size) {
      const Vector weight = load(weights.values + tile * weights.stride + lane);
      if constexpr (!Missing) totals[0] += weight;
      ONEGIN_UNROLL
      for (std::size_t column = 0; column < Columns; ++column) {
        Vector difference = load(rows.at(tile, column) + lane) - splat(centres[column]);
        if constexpr (Missing) {
          totals[column] += hn::IfThenElseZero(difference == difference, weight);
          difference = hn::IfThenElseZero(difference == difference, difference);
        }
        const Vector weighted = weight * difference;
        firsts[column] += weighted;
        seconds[column] = hn::MulAdd(weighted, difference, seconds[column]);
      }
    }
  }
  ONEGIN_UNROLL
  for (std::size_t column = 0; column < Columns; ++column) {
    out.weights[column] = sum_lanes(totals[Missing ? column : 0]);
    out.firsts[column] = sum_lanes(firsts[column]);
    out.seconds[column] = sum_lanes(seconds[column]);
  }
}

template <bool Missing>
void sum_state(const Tiles& rows, StateWeights weights, const double* centres, ShiftedSums out) {
  std::size_t first = 0;
  for (; first + 4 <= rows.columns; first += 4) {
    sum_shifted<4, Missing>(rows.slice(first, 4), weights, centres + first, out.from(first));
  }
  for (; first + 2 <= rows.columns; first += 2) {
    sum_shifted<2, Missing>(rows.slice(first, 2), weights, centres + first, out.from(first));
  }
  if (first < rows.columns)
    sum_shifted<1, Missing>(rows.slice(first, 1), weights, centres + first, out.from(first));
}

/// Moving sums to their mean may cancel this factor of the merged scatter; beyond it, the rows are
/// summed again about that mean.
constexpr double most_cancellation = 1e3;

void merge_cell(const Tiles& column, StateWeights weights, double centre, ShiftedSums sums,
                double* record) {
  if (*sums.weights == 0) return;
  for (int attempt = 0;; ++attempt) {
    const double shift = *sums.firsts / *sums.weights;
    const double scatter = std::max(*sums.seconds - shift * *sums.firsts, 0.0);
    centre += shift;
    if (*sums.seconds <= most_cancellation * (scatter + record[2]) || attempt == 2) {
      const std::array block{*sums.weights, centre, scatter};
      return merge_moments(1, block.data(), record);
    }
    sum_shifted<1, true>(column, weights, &centre, sums);
  }
}

/// The same for a vector of cells, if none needs summing again. Returns whether that was so.
HWY_INLINE bool merge_cells(const double* centres, ShiftedSums sums, double* records) {
  Vector weight, mean, scatter;
  hn::LoadInterleaved3(tag, records, weight, mean, scatter);
  const Vector added = load(sums.weights);
  const Vector shift = load(sums.firsts) / added;
  scatter += hn::Max(hn::NegMulAdd(shift, load(sums.firsts), load(sums.seconds)), splat(0));
  if (!hn::AllTrue(
          tag, hn::And(added > splat(0), load(sums.seconds) <= splat(most_cancellation) * scatter)))
    return false;
  const Vector share = added / (weight + added);
  const Vector gap = load(centres) + shift - mean;
  hn::StoreInterleaved3(weight + added, hn::MulAdd(share, gap, mean),
                        hn::MulAdd(weight * share * gap, gap, scatter), tag, records);
  return true;
}

/// Sets the square of `scatter` whose corner is (top, left), and its mirror image. On the diagonal
/// it sums only what lies below it.
template <std::size_t Size, bool Diagonal>
void cross_products(const Tiles& rows, StateWeights weights, const double* mean, std::size_t top,
                    std::size_t left, double* scatter) {
  Vector totals[Size * Size];
  ONEGIN_UNROLL
  for (Vector& total : totals) total = splat(0);
  for (std::size_t row = 0; row < rows.count * lanes; row += vector_size) {
    const double* values = rows.at(row / lanes, 0) + row % lanes;
    const Vector weight = load(weights.values + row / lanes * weights.stride + row % lanes);
    ONEGIN_UNROLL
    for (std::size_t index = 0; index < Size * Size; ++index) {
      if (Diagonal && index % Size >= index / Size) continue;
      const std::size_t down = top + index / Size;
      const std::size_t across = (Diagonal ? top : left) + index % Size;
      totals[index] =
          hn::MulAdd(weight * (load(values + down * lanes) - splat(mean[down])),
                     load(values + across * lanes) - splat(mean[across]), totals[index]);
    }
  }
  ONEGIN_UNROLL
  for (std::size_t index = 0; index < Size * Size; ++index) {
    if (Diagonal && index % Size >= index / Size) continue;
    const std::size_t down = top + index / Size;
    const std::size_t across = left + index % Size;
    scatter[down * rows.columns + across] = scatter[across * rows.columns + down] =
        sum_lanes(totals[index]);
  }
}

/// Sets all of `scatter`, except perhaps its diagonal. The last squares overlap their neighbours.
template <std::size_t Size>
void all_cross_products(const Tiles& rows, StateWeights weights, const double* mean,
                        double* scatter) {
  for (std::size_t next = 0; next < rows.columns; next += Size) {
    const std::size_t top = std::min(next, rows.columns - Size);
    cross_products<Size, true>(rows, weights, mean, top, top, scatter);
    for (std::size_t left = 0; left < top; left += Size) {
      cross_products<Size, false>(rows, weights, mean, top, left, scatter);
    }
  }
}

}  // namespace

void column_moments(const Tiles& rows, const Weights& weights, const double* guesses,
                    double* records) {
  const std::size_t columns = rows.columns;
  const std::size_t cells = weights.states * columns;
  const Scratch memory(3 * cells);
  const ShiftedSums sums{memory.data(), &memory[cells], &memory[2 * cells]};
  for (std::size_t state = 0; state < weights.states; ++state) {
    (rows.missing ? sum_state<true> : sum_state<false>)(rows, weights_of(weights, state),
                                                        guesses + state * columns,
                                                        sums.from(state * columns));
  }
  for (std::size_t first = 0; first < cells; first += vector_size) {
    const std::size_t end = std::min(first + vector_size, cells);
    if (end - first == vector_size &&
        merge_cells(guesses + first, sums.from(first), records + first * record_size))
      continue;
    for (std::size_t cell = first; cell < end; ++cell) {
      merge_cell(rows.slice(cell % columns, 1), weights_of(weights, cell / columns), guesses[cell],
                 sums.from(cell), records + cell * record_size);
    }
  }
}

void joint_moments(const Tiles& rows, const Weights& weights, const double* guesses,
                   double* records) {
  const std::size_t columns = rows.columns;
  const Scratch all_marginals(weights.states * columns * record_size);
  std::fill_n(all_marginals.data(), all_marginals.size(), 0.0);
  HWY_NAMESPACE::column_moments(rows, weights, guesses, all_marginals.data());
  const Scratch block(1 + columns + columns * columns);
  double* mean = &block[1];
  double* scatter = mean + columns;
  const bool fours =
      register_count == 32 && columns >= 4 && (columns % 4 == 0 || columns > 9 || columns == 7);
  const auto products = fours          ? all_cross_products<4>
                        : columns >= 3 ? all_cross_products<3>
                                       : all_cross_products<2>;
  for (std::size_t state = 0; state < weights.states; ++state) {
    const double* marginals = &all_marginals[state * columns * record_size];
    block[0] = marginals[0];
    if (block[0] == 0) continue;
    for (std::size_t column = 0; column < columns; ++column) {
      mean[column] = marginals[column * record_size + 1];
    }
    products(rows, weights_of(weights, state), mean, scatter);
    for (std::size_t column = 0; column < columns; ++column) {
      scatter[column * columns + column] = marginals[column * record_size + 2];
    }
    merge_moments(columns, block.data(), records + state * block.size());
  }
}

}  // namespace onegin::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace onegin::kernels {

HWY_EXPORT(column_moments);
HWY_EXPORT(joint_moments);

void column_moments(const Tiles& rows, const Weights& weights, const double* guesses,
                    double* records) {
  ONEGIN_DISPATCH(column_moments)(rows, weights, guesses, records);
}

void joint_moments(const Tiles& rows, const Weights& weights, const double* guesses,
                   double* records) {
  ONEGIN_DISPATCH(joint_moments)(rows, weights, guesses, records);
}

}  // namespace onegin::kernels
#endif
