#pragma once

#include <functional>
#include <string>
#include <vector>

#include "onegin/streams.hpp"

namespace onegin::io {

/// The rows that have arrived since the last were taken.
struct Arrival {
  Dataset data;
  RowTexts texts;  ///< None for FASTA and running text.
};

struct Listener {
  /// Gets the names of a table's columns before its rows, as soon as they are known.
  std::function<void(const std::vector<std::string>&)> header;
  std::function<void(const Arrival&)> rows;
};

/// Reads to the end of the input, and never waits for more while it holds a whole row. A small
/// file, several files, FASTA and running text arrive at once, and so are read just as other
/// commands read them.
void read_live(const LiveInput& input, const Listener& listener);

}  // namespace onegin::io
