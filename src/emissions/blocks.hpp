#pragma once

#include <algorithm>
#include <cstddef>

#include "base/numbers.hpp"
#include "kernels/layout.hpp"

namespace onegin {

inline constexpr std::size_t block_tiles = 32;

/// Visits blocks that hold each of `rows` rows once. The last may run beyond them.
template <class Visit>
void for_each_block(std::size_t rows, const Visit& visit) {
  for (std::size_t first = 0; first < rows; first += block_tiles * lanes) {
    kernels::Block block{.tiles = std::min(block_tiles, divide_up(rows - first, lanes))};
    for (std::size_t lane = 0; lane < lanes; ++lane) block.first[lane] = first + lane * block.tiles;
    visit(block);
  }
}

/// Calls visit(row, tile, lane) for each row of `block` that is one of the first `rows`.
template <class Visit>
void for_each_row(const kernels::Block& block, std::size_t rows, const Visit& visit) {
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    for (std::size_t tile = 0; tile < block.tiles && block.first[lane] + tile < rows; ++tile) {
      visit(block.first[lane] + tile, tile, lane);
    }
  }
}

}  // namespace onegin
