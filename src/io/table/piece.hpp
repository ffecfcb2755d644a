#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "io/source.hpp"
#include "io/table/layout.hpp"
#include "io/table/places.hpp"

namespace onegin::io {

/// What is left over from parsing one chunk of a table.
struct Piece {
  std::size_t rows = 0;
  /// For each field, the texts that the chunk's own codes stand for.
  std::vector<std::vector<std::string>> texts;
  std::vector<Places::Mark> marks;
  std::size_t bare_row_line = 0;  ///< Of the first row of bare delimiters that became a step.
  RowTexts::Block echo;
};

/// The rows that a chunk can hold.
std::size_t most_rows(const Chunk& chunk, const Layout& layout);

/// Parses a chunk of whole records into `targets`, one for each field or null, which have room for
/// `most_rows` from `first_row` on. With `echo` it may take the chunk's text.
Piece parse_piece(Chunk& chunk, const Layout& layout, std::span<TableColumn* const> targets,
                  std::size_t first_row, bool echo);

}  // namespace onegin::io
