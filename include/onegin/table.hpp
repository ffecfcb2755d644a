#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "onegin/matrix.hpp"
#include "onegin/schema.hpp"

namespace onegin {

/// A named column of numbers, dates or text.
struct TableColumn {
  using Numbers = Buffer<double>;      ///< NaN is missing.
  using Codes = Buffer<std::int32_t>;  ///< Positions in `texts`; -1 is missing.
  using Bytes = Buffer<std::uint8_t>;  ///< The same for up to 255 texts.
  static constexpr std::uint8_t missing_byte = 255;

  std::string name;
  std::variant<Numbers, Codes, Bytes> cells;
  std::vector<std::string> texts;  ///< Distinct, in any order.
  bool dates = false;              ///< Whether the numbers are seconds since 1970.

  std::size_t size() const;
  /// Null for a column of text.
  const Numbers* numbers() const { return std::get_if<Numbers>(&cells); }
  /// The position of a row's text in `texts`, or -1 if it is missing.
  std::int32_t code(std::size_t row) const {
    if (const auto* codes = std::get_if<Codes>(&cells)) return (*codes)[row];
    const std::uint8_t byte = std::get<Bytes>(cells)[row];
    return byte == missing_byte ? -1 : byte;
  }
};

/// Where a table stands among the pieces of larger data. Each piece begins with the last row of
/// the one before.
struct Position {
  bool first = true;
  bool last = true;
  std::size_t earlier_steps = 0;  ///< Of its first sequence, before the shared row.

  bool whole() const { return first && last; }
};

/// Data as they stand in a file or a data frame. `Dataset` turns them into what a model takes.
struct Table {
  std::vector<TableColumn> columns;  ///< Of one size.
  /// The sequences that the rows come in, such as files or records, unless a column says otherwise.
  /// With none, the rows are one sequence.
  std::vector<std::size_t> lengths;
  std::vector<std::string> ids;  ///< None, or one for each of `lengths`.
  std::string
      divided_by;  ///< The `by` that `lengths` already stand for, such as the lines of a text.
  Format format = Format::table;
  /// Whether the source named the columns. If not, they meet a model's columns by position.
  bool named = true;
  std::string name = "the data";  ///< For messages.
  /// Where a row came from, such as "sales.csv, line 212". By default "row 210", counted from 0.
  std::function<std::string(std::size_t row)> place;
  std::vector<std::string> unread;  ///< The names of the source's other columns, for messages.
  std::vector<std::string> warnings;
  Position position;

  std::size_t rows() const { return columns.empty() ? 0 : columns.front().size(); }
  /// The place of a row, and of its cell in `column` if that is given.
  std::string where(std::size_t row, const std::string& column = "") const;
};

}  // namespace onegin
