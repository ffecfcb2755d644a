#pragma once

#include <cstddef>

namespace onegin {

/// Rows are processed this many at a time, on every instruction set.
inline constexpr std::size_t lanes = 16;

/// Scaled arithmetic raises smaller positive factors to this, so that three of them multiply
/// without underflow. It checks at every step that doing so changed nothing (docs/exactness.md).
inline constexpr double likelihood_floor = 0x1p-338;

/// A block of rows laid out for vector code, [tile][column][lane], aligned to 64 bytes.
///
/// A tile holds `lanes` rows in no particular order. A row may appear more than once, to fill a
/// tile; the copies then have weight zero.
struct Tiles {
  const double* values = nullptr;
  std::size_t count = 0;  ///< Of tiles.
  std::size_t columns = 0;
  std::size_t stride = 0;  ///< Values from one tile to the next.
  bool missing = false;    ///< Whether any value may be NaN.

  /// The `lanes` values of one column of one tile.
  const double* at(std::size_t tile, std::size_t column) const {
    return values + tile * stride + column * lanes;
  }

  /// The same rows, reduced to `width` adjacent columns.
  Tiles slice(std::size_t first, std::size_t width) const {
    return {at(0, first), count, width, stride, missing};
  }
};

}  // namespace onegin
