#pragma once

#include <cstddef>
#include <vector>

#include "io/dataset/order.hpp"
#include "onegin/dataset.hpp"

namespace onegin::io {

/// Steps for which the table has no row.
struct Gap {
  std::size_t row = 0;  ///< The one after the gap.
  std::size_t steps = 0;
};

struct Timeline {
  Interval interval;
  std::vector<Gap> gaps;  ///< In the order of the sequences.
};

/// Finds the interval of a sorted column of times, unless the model has one, and the gaps in it.
/// Gaps, repeats and irregular times go to the table's warnings.
Timeline find_gaps(Table& table, const TableColumn& time, const Order& order,
                   const Choices& choices);

/// The steps of a known interval that lie between two times.
std::size_t missing_steps(double from, double to, Interval interval);

}  // namespace onegin::io
