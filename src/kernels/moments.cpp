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

struct ShiftedSums {
  double weight;
  double first;   ///< Of the differences from a centre.
  double second;  ///< Of their squares.
};

template <std::size_t Columns, bool Missing>
std::array<ShiftedSums, Columns> shifted_sums(const Tiles& rows, StateWeights weights,
                                              const double* centres) {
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
  std::array<ShiftedSums, Columns> sums;
  ONEGIN_UNROLL
  for (std::size_t column = 0; column < Columns; ++column) {
    sums[column] = {sum_lanes(totals[Missing ? column : 0]), sum_lanes(firsts[column]),
                    sum_lanes(seconds[column])};
  }
  return sums;
}

/// Merges sums about `centre` into a record. Where moving them to their mean would cancel more than
/// three digits of the merged scatter, it sums again about that mean.
void merge_column(const Tiles& column, StateWeights weights, double centre, ShiftedSums sums,
                  double* record) {
  if (sums.weight == 0) return;
  for (int attempt = 0;; ++attempt) {
    const double shift = sums.first / sums.weight;
    const double scatter = std::max(sums.second - shift * sums.first, 0.0);
    centre += shift;
    if (sums.second <= 1e3 * (scatter + record[2]) || attempt == 2) {
      const std::array block{sums.weight, centre, scatter};
      return merge_moments(1, block.data(), record);
    }
    sums = shifted_sums<1, true>(column, weights, &centre)[0];
  }
}

template <std::size_t Columns>
void merge_columns(const Tiles& rows, std::size_t first, StateWeights weights,
                   const double* guesses, double* records) {
  const Tiles some = rows.slice(first, Columns);
  const auto sums = (rows.missing ? shifted_sums<Columns, true>
                                  : shifted_sums<Columns, false>)(some, weights, guesses + first);
  for (std::size_t column = first; column < first + Columns; ++column) {
    merge_column(rows.slice(column, 1), weights, guesses[column], sums[column - first],
                 records + column * record_size);
  }
}

void state_moments(const Tiles& rows, StateWeights weights, const double* guesses,
                   double* records) {
  std::size_t first = 0;
  for (; first + 4 <= rows.columns; first += 4)
    merge_columns<4>(rows, first, weights, guesses, records);
  for (; first + 2 <= rows.columns; first += 2)
    merge_columns<2>(rows, first, weights, guesses, records);
  if (first < rows.columns) merge_columns<1>(rows, first, weights, guesses, records);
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
  for (std::size_t state = 0; state < weights.states; ++state) {
    state_moments(rows, {weights.values + state * lanes, weights.states * lanes},
                  guesses + state * rows.columns, records + state * rows.columns * record_size);
  }
}

void joint_moments(const Tiles& rows, const Weights& weights, const double* guesses,
                   double* records) {
  const std::size_t columns = rows.columns;
  const Scratch marginals(columns * record_size);
  const Scratch block(1 + columns + columns * columns);
  double* mean = &block[1];
  double* scatter = mean + columns;
  const bool fours =
      register_count == 32 && columns >= 4 && (columns % 4 == 0 || columns > 9 || columns == 7);
  const auto products = fours          ? all_cross_products<4>
                        : columns >= 3 ? all_cross_products<3>
                                       : all_cross_products<2>;
  for (std::size_t state = 0; state < weights.states; ++state) {
    const StateWeights own{weights.values + state * lanes, weights.states * lanes};
    std::fill_n(marginals.data(), marginals.size(), 0.0);
    state_moments(rows, own, guesses + state * columns, marginals.data());
    block[0] = marginals[0];
    if (block[0] == 0) continue;
    for (std::size_t column = 0; column < columns; ++column) {
      mean[column] = marginals[column * record_size + 1];
    }
    products(rows, own, mean, scatter);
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
