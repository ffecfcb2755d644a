#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "onegin/tiles.hpp"

// The Levenshtein distance of one pair, with 64 rows of its table in each lane.

namespace onegin::kernels {

inline constexpr std::size_t bit_strip_rows = 64 * lanes;

/// Up to `bit_strip_rows` rows of the table of distances, as differences between neighbours. Down
/// the column before the first, each is +1.
struct BitStrip {
  std::span<const std::int32_t> rows;  ///< Their symbols.
  /// Points at the first column's symbol, and later columns lie before it. `lanes` more values can
  /// be read at each end.
  const std::uint64_t* symbols = nullptr;
  std::size_t columns = 0;
  unsigned bits = 0;  ///< That a symbol takes; at least 1.
  /// Whether the distance rises by one from the column before, and whether it falls: on entry in
  /// the row above the strip, and on return in its last. They have `lanes` spare values at the end.
  std::uint64_t* rises = nullptr;
  std::uint64_t* falls = nullptr;
  /// Null, or receives for word w of column c the rows that exceed the cell above, at
  /// [c + w][0][w], and those that exceed the cell to the left, at [c + w][1][w].
  std::uint64_t (*trace)[2][lanes] = nullptr;
};

void sweep_bits(const BitStrip& strip);

}  // namespace onegin::kernels
