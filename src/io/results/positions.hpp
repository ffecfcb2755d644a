#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "onegin/dataset.hpp"
#include "onegin/read.hpp"

// Where a step stands among the blocks of a table and the pieces of larger data.

namespace onegin::io {

/// The row at which each block starts.
inline std::vector<std::size_t> first_rows(const RowTexts& rows) {
  std::vector<std::size_t> firsts = {0};
  for (const RowTexts::Block& block : rows.blocks)
    firsts.push_back(firsts.back() + block.rows.size());
  return firsts;
}

/// The last of the rising `offsets` that is not beyond `position`.
inline std::size_t interval_of(std::span<const std::size_t> offsets, std::size_t position) {
  return std::upper_bound(offsets.begin(), offsets.end(), position) - offsets.begin() - 1;
}

/// Leaves out a row that the next piece begins with.
inline std::size_t own_rows(const Dataset& data, std::size_t rows) {
  return rows - (data.position().last ? 0 : 1);
}

inline std::size_t earlier_steps(const Dataset& data, std::size_t sequence) {
  return sequence == 0 ? data.position().earlier_steps : 0;
}

}  // namespace onegin::io
