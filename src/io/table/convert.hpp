#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "onegin/dataset.hpp"
#include "onegin/table.hpp"

// Changes of a column's type. Each leaves a column that already has the type as it is.

namespace onegin::io {

/// Throws Error at the first cell that is not a number, with `advice` after the cause.
void to_numbers(const Table& table, TableColumn& column, const std::string& advice = "");

/// Each number becomes its shortest spelling.
void to_text(TableColumn& column);

/// To numbers that rise with time. Throws Error at a cell that is missing or is no time, and for
/// dates that can be read in two ways.
void to_times(const Table& table, TableColumn& column, const Choices& choices);

/// The dates that the texts stand for, if all of them are dates in that order.
std::optional<std::vector<double>> parse_dates(std::span<const std::string> texts, DateOrder order);

bool are_all_numbers(std::span<const std::string> texts);

/// Whether there are texts, and each is the shortest spelling of a number.
bool are_numerals(std::span<const std::string> texts);

/// The number of rows that hold each text.
std::vector<std::size_t> count_texts(const TableColumn& column);

/// Whether more than half of the cells of a column of text, missing ones aside, hold numbers.
bool is_mostly_numbers(const TableColumn& column);

/// Returns `use(code_of)`, where `code_of(row)` is `column.code(row)` but fit for a tight loop.
template <class Use>
auto with_codes(const TableColumn& column, Use use) {
  if (const auto* codes = std::get_if<TableColumn::Codes>(&column.cells))
    return use([first = codes->data()](std::size_t row) { return first[row]; });
  return use([first = std::get<TableColumn::Bytes>(column.cells).data()](std::size_t row) {
    return first[row] == TableColumn::missing_byte ? -1 : first[row];
  });
}

/// The first row of a column of text whose code passes the test, or the column's size.
template <class Test>
std::size_t find_row(const TableColumn& column, Test test) {
  return with_codes(column, [&, rows = column.size()](auto code_of) {
    std::size_t row = 0;
    while (row < rows && !test(code_of(row))) ++row;
    return row;
  });
}

}  // namespace onegin::io
