#include "kernels/tally.hpp"

#include <algorithm>
#include <cstdint>

#include "base/scratch.hpp"
#include "kernels/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/tally.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace onegin::kernels::HWY_NAMESPACE {
namespace {

/// Neighbouring rows add to different copies of a small table, so that a repeated symbol does not
/// wait for its last sum.
constexpr std::size_t copies = 4;

/// Each row's symbol times `stride`, where `symbols` stands for any that is not below it.
Scratch<std::int64_t> row_offsets(const Tiles& rows, std::size_t symbols, std::size_t stride) {
  const hn::RebindToSigned<Tag> whole;
  const Vector alphabet = splat(static_cast<double>(symbols));
  Scratch<std::int64_t> offsets(rows.count * lanes);
  for (std::size_t row = 0; row < offsets.size(); row += vector_size) {
    const Vector value = hn::Abs(load(rows.at(row / lanes, 0) + row % lanes));
    const Vector shifted = hn::MulAdd(hn::IfThenElse(value < alphabet, value, alphabet),
                                      splat(static_cast<double>(stride)), splat(0x1p52));
    hn::Store(hn::BitCast(whole, hn::Xor(shifted, splat(0x1p52))), whole, &offsets[row]);
  }
  return offsets;
}

/// Adds the weights of `count` states from `first`, a vector to a row. Lanes beyond `count` receive
/// rubbish. `spacing` is the distance between the copies of the table.
HWY_INLINE void add_transposed(std::span<const std::int64_t> offsets, const double* weights,
                               std::size_t states, std::size_t count, std::size_t spacing,
                               double* table) {
  for (std::size_t row = 0; row < offsets.size(); row += vector_size) {
    const double* from = weights + row / lanes * states * lanes + row % lanes;
    Vector square[vector_size];
    ONEGIN_UNROLL
    for (std::size_t state = 0; state < vector_size; ++state) {
      square[state] = load(from + std::min(state, count - 1) * lanes);
    }
    transpose(square);
    ONEGIN_UNROLL
    for (std::size_t lane = 0; lane < vector_size; ++lane) {
      double* to = table + offsets[row + lane] + lane % copies * spacing;
      store(load(to) + square[lane], to);
    }
  }
}

/// Sums four symbols in two states by comparing, which for a tiny table is quicker than indexing.
void tally_corner(const Tiles& rows, std::size_t symbols, const double* weights, std::size_t states,
                  std::size_t symbol, std::size_t state, double* counts) {
  const std::size_t next = state + 1 < states ? lanes : 0;
  Vector totals[8];
  ONEGIN_UNROLL
  for (Vector& total : totals) total = splat(0);
  for (std::size_t row = 0; row < rows.count * lanes; row += vector_size) {
    const Vector value = load(rows.at(row / lanes, 0) + row % lanes);
    const double* from = weights + (row / lanes * states + state) * lanes + row % lanes;
    ONEGIN_UNROLL
    for (std::size_t index = 0; index < 8; ++index) {
      const std::size_t own = symbol + index / 2;
      totals[index] = hn::IfThenElse(value == splat(static_cast<double>(own)),
                                     totals[index] + load(from + index % 2 * next), totals[index]);
    }
  }
  ONEGIN_UNROLL
  for (std::size_t index = 0; index < 8; ++index) {
    if (symbol + index / 2 < symbols && state + index % 2 < states) {
      counts[(symbol + index / 2) * states + state + index % 2] += sum_lanes(totals[index]);
    }
  }
}

void tally_tiny(const Tiles& rows, std::size_t symbols, const double* weights, std::size_t states,
                double* counts) {
  for (std::size_t symbol = 0; symbol < symbols; symbol += 4) {
    for (std::size_t state = 0; state < states; state += 2)
      tally_corner(rows, symbols, weights, states, symbol, state, counts);
  }
}

void tally_small(const Tiles& rows, std::size_t symbols, const double* weights, std::size_t states,
                 double* counts) {
  const auto offsets = row_offsets(rows, symbols, copies * vector_size);
  const Scratch table((symbols + 1) * copies * vector_size);
  for (std::size_t first = 0; first < states; first += vector_size) {
    const std::size_t count = std::min(vector_size, states - first);
    std::fill_n(table.data(), table.size(), 0.0);
    add_transposed(offsets.span(), weights + first * lanes, states, count, vector_size,
                   table.data());
    for (std::size_t symbol = 0; symbol < symbols; ++symbol) {
      double* sums = &table[symbol * copies * vector_size];
      Vector total = load(sums);
      for (std::size_t copy = 1; copy < copies; ++copy) total += load(sums + copy * vector_size);
      store(total, sums);
      for (std::size_t state = 0; state < count; ++state) {
        counts[symbol * states + first + state] += sums[state];
      }
    }
  }
}

void tally_large(const Tiles& rows, std::size_t symbols, const double* weights, std::size_t states,
                 double* counts) {
  const auto offsets = row_offsets(rows, symbols, states);
  const auto skipped = static_cast<std::int64_t>(symbols * states);
  const bool all_known = std::count(offsets.data(), offsets.data() + offsets.size(), skipped) == 0;
  std::size_t first = 0;
  for (; all_known && first + vector_size <= states; first += vector_size) {
    add_transposed(offsets.span(), weights + first * lanes, states, vector_size, 0, counts + first);
  }
  for (std::size_t row = 0; first < states && row < offsets.size(); ++row) {
    if (offsets[row] == skipped) continue;
    const double* from = weights + row / lanes * states * lanes + row % lanes;
    double* to = counts + offsets[row];
    for (std::size_t state = first; state < states; ++state) to[state] += from[state * lanes];
  }
}

}  // namespace

void tally(const Tiles& rows, std::size_t symbols, const double* weights, std::size_t states,
           double* counts) {
  const bool small = symbols * copies <= rows.count * lanes;
  const bool tiny = 2 * divide_up(symbols, 4) * divide_up(states, 2) <= vector_size;
  (tiny ? tally_tiny : small ? tally_small : tally_large)(rows, symbols, weights, states, counts);
}

}  // namespace onegin::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace onegin::kernels {

HWY_EXPORT(tally);

void tally(const Tiles& rows, std::size_t symbols, const double* weights, std::size_t states,
           double* counts) {
  ONEGIN_DISPATCH(tally)(rows, symbols, weights, states, counts);
}

}  // namespace onegin::kernels
#endif
