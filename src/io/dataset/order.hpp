#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "onegin/dataset.hpp"

namespace onegin::io {

/// The rows of a table, one sequence after another.
struct Order {
  Buffer<std::size_t> rows;  ///< Empty when they already stand so.
  std::vector<std::size_t> lengths;
  std::vector<std::string> ids;

  std::size_t row(std::size_t position) const { return rows.empty() ? position : rows[position]; }

  /// Whether `test(earlier, later)` holds for each two successive rows of a sequence.
  template <class Test>
  bool all_pairs(Test test) const {
    std::size_t first = 0;
    for (const std::size_t length : lengths) {
      for (std::size_t position = first + 1; position < first + length; ++position) {
        if (!test(row(position - 1), row(position))) return false;
      }
      first += length;
    }
    return true;
  }
};

/// By the values of `by`, or if it is null as the table is divided.
Order group_rows(const Table& table, TableColumn* by);

/// Within each sequence; rows of equal time keep their order.
void sort_by_time(Order& order, std::span<const double> times);

/// For a row of data in pieces that sorting would move to another piece.
[[noreturn]] void refuse_disorder(const std::string& place, const Choices& choices);

}  // namespace onegin::io
