#pragma once

#include <functional>
#include <string>
#include <vector>

#include "onegin/streams.hpp"

namespace onegin::io {

/// The rows that have arrived since the last were taken.
struct Arrival {
  Dataset data;
  RowTexts texts;
  std::vector<double> times;  ///< Of each row, if a column has them.
  bool dates = false;
  bool has_ids = false;                ///< Whether its ids are more than a count of its sequences.
  std::vector<std::size_t> row_at;     ///< For each step; the number of rows for one in a gap.
  std::vector<std::string_view> rows;  ///< In `texts`.

  std::string id(std::size_t sequence) const { return has_ids ? data.ids()[sequence] : "0"; }
  /// The missing steps between a row and one that came earlier, at `last_time` or NaN if none did.
  /// Throws Error if the row is the older.
  std::size_t gap_before(std::size_t row, double last_time, const Choices& choices) const;
};

struct Listener {
  /// Gets the names of a table's columns before its rows, as soon as they are known.
  std::function<void(const std::vector<std::string>&)> header;
  std::function<void(const Arrival&)> rows;
};

/// Reads to the end of the input, and never waits for more while it holds a whole row. A small
/// file, FASTA and running text arrive at once, and so are read just as other commands read them.
void read_live(const LiveInput& input, const Listener& listener);

}  // namespace onegin::io
