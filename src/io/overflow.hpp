#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <span>
#include <string>

#include "onegin/read.hpp"

namespace onegin::io {

/// When a reader hands over what it has, and goes on from a copy of the last row.
struct Overflow {
  /// That the rows may take, with all that is made of them later.
  std::size_t bytes = std::numeric_limits<std::size_t>::max();
  std::size_t results_per_row = 0;  ///< Bytes beyond a path.
  std::function<void(Table)> take;

  /// The rows that fit, if the reader knows of `per_row` bytes for each.
  std::size_t rows(std::size_t per_row) const { return 2 + bytes / (per_row + results_per_row); }
};

/// As `read_table`, but returns only what came after the last overflow. At each, `rows` has the
/// texts of the table that is handed over.
Table read_table(std::span<const std::string> patterns, const Choices& choices,
                 const ReadOptions& options, RowTexts* rows, const Overflow& overflow);

}  // namespace onegin::io
