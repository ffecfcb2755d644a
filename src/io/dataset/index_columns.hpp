#pragma once

#include <span>
#include <string_view>

#include "io/dataset/order.hpp"
#include "onegin/table.hpp"

// Tells the columns that label rows from those that hold observations.

namespace onegin::io {

/// Whether every cell is missing.
bool is_empty(const TableColumn& column);

/// "year", "date", "t" and the like.
bool is_name_of_time(std::string_view name);

/// Dates, steadily rising numbers, a different text in each row, or the index of R or pandas.
bool is_index(const Table& table, const TableColumn& column, const Order& order);

/// Notes or reference numbers: most of the texts occur once, so they can tell nothing of a state.
bool is_free_text(const TableColumn& column);

/// Whether the times rise among the rows of each value of the column, as they would for ids.
bool divides_into_series(const TableColumn& column, std::span<const double> times);

/// Whether the column holds times that fall from each row of a sequence to the next.
bool runs_backwards(const TableColumn& column, const Order& order);

/// Whether it is named as ids are, or each of several texts fills one run of rows.
bool looks_like_ids(const TableColumn& column);

}  // namespace onegin::io
