#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "io/layout.hpp"
#include "io/places.hpp"
#include "io/source.hpp"

namespace onegin::io {

/// The rows of one chunk of a table.
struct Piece {
  std::size_t rows = 0;
  /// One for each field, with texts of its own; empty for a field that is skipped.
  std::vector<TableColumn> columns;
  std::vector<Places::Mark> marks;
  std::size_t bare_row_line = 0;  ///< Of the first row of bare delimiters that became a step.
  RowTexts::Block texts;
};

/// Parses a chunk of whole records. With `keep_texts` it may take the chunk's text.
Piece parse_piece(Chunk& chunk, const Layout& layout, bool keep_texts);

}  // namespace onegin::io
