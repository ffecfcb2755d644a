#pragma once

#include <cstddef>

#include "base/fail.hpp"
#include "onegin/matrix.hpp"

namespace onegin {

/// The most numbers that a question about a chain may spell out.
inline constexpr double most_chain_entries = 2e8;

inline void check_table_size(std::size_t rows, std::size_t columns) {
  if (static_cast<double>(rows) * static_cast<double>(columns) <= most_chain_entries) return;
  fail("this needs a table of {} x {} probabilities, and the limit is {:.0f} in all", rows, columns,
       most_chain_entries);
}

inline Matrix zero_table(std::size_t rows, std::size_t columns) {
  check_table_size(rows, columns);
  return Matrix::filled(rows, columns, 0);
}

}  // namespace onegin
