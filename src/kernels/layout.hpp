#pragma once

#include <array>
#include <cstddef>

#include "onegin/sequences.hpp"
#include "onegin/tiles.hpp"

// Moves values between rows, as callers keep them, and tiles, as the kernels read them.

namespace onegin::kernels {

template <class T>
using PerLane = std::array<T, lanes>;

/// The rows of a block of tiles: tile t holds row first[lane] + t in each lane.
struct Block {
  PerLane<std::size_t> first;
  std::size_t tiles;
};

/// Values of any type, stored row by row.
struct RowTable {
  const void* values;
  ValueType type;
  std::size_t rows;
  std::size_t columns;
};

struct Irregular {
  bool missing = false;
  bool infinite = false;
};

/// Copies a block to `out`, [tile][column][lane]. The table's last row stands in for any beyond it.
Irregular gather(const RowTable& table, const Block& block, double* out);

/// Copies the first counts[lane] values of each lane of `tiles`, [value][lane], to out[lane].
void scatter(const double* tiles, const PerLane<double*>& out, const PerLane<std::size_t>& counts);

/// The length to which the rows of a table for `look_up` are padded.
constexpr std::size_t look_up_stride(std::size_t width) { return (width + 7) / 8 * 8; }

/// Copies the first `width` values of each symbol's row of `table` to `out`, [tile][width][lane],
/// and the next to `extra`, [tile][lane], unless that is null. The symbols are the first column of
/// `rows`, and a missing one takes row `symbols`. Returns false if any is not a whole number below
/// `symbols`.
bool look_up(const Tiles& rows, const double* table, std::size_t symbols, std::size_t stride,
             std::size_t width, double* out, double* extra);

}  // namespace onegin::kernels
