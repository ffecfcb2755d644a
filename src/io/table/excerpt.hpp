#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace onegin::io {

struct Record {
  std::vector<std::string> cells;
  std::size_t offset = 0;  ///< In the text, as is `end`.
  std::size_t end = 0;
  std::size_t line = 0;
  bool after_blank = false;
  bool comment = false;  ///< It began with "# ", which is not among the cells.
};

enum class Content { missing, number, date, word };

/// Numbers count with either decimal mark, and dates in either order.
Content content_of(std::string_view cell);

/// The first records of a table that have anything in them, from which its layout is found.
struct Excerpt {
  /// `text` ends in "\n". It stops before a record that is malformed.
  Excerpt(std::string_view text, char delimiter);

  /// What most cells of a column hold, the missing ones aside.
  Content content(std::size_t column, std::size_t first_record = 0) const;

  char delimiter;
  std::vector<Record> records;
  std::size_t width = 0;  ///< The commonest number of cells.
  double uniformity = 0;  ///< The share of the records, comments aside, that have so many.
};

/// With the delimiter that divides the lines most evenly.
Excerpt best_excerpt(std::string_view text);

/// Whether a text of unknown format is a table rather than prose or a string of symbols.
bool looks_like_table(std::string_view text);

}  // namespace onegin::io
