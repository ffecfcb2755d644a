#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "base/dictionary.hpp"
#include "io/overflow.hpp"
#include "io/source.hpp"
#include "io/table/piece.hpp"
#include "onegin/read.hpp"

namespace onegin::io {

/// Gathers delimited files into one table. The first settles the columns; the others may have them
/// in another order and dialect.
class TableReader {
 public:
  /// `texts` may be null.
  TableReader(const Choices& choices, const ReadOptions& options, RowTexts* texts,
              const Overflow& overflow, bool several_files)
      : choices_(choices),
        options_(options),
        texts_(texts),
        overflow_(overflow),
        several_files_(several_files) {}

  void read(Source& source);
  Table finish();

 private:
  /// Leaves only the data in the chunk.
  Layout open(const std::string& file, Chunk& chunk, char delimiter);
  void adopt_columns(const Layout& layout, const Header& header);
  void match_columns(Layout& layout, const Header& header);
  void parse(std::span<Chunk> chunks, const Layout& layout, std::size_t file_size,
             const std::function<void()>& meanwhile);
  /// Moves the rows that were parsed at `first_row` up to those before them.
  void add(Piece piece, std::size_t first_row, const Layout& layout);

  std::size_t most_rows_held() const;
  /// Hands the table over, and goes on from its last row.
  void overflow();

  const Choices& choices_;
  const ReadOptions& options_;
  RowTexts* texts_;
  const Overflow& overflow_;
  bool several_files_;
  Table table_;
  std::vector<Field> fields_;             ///< One for each column of the table.
  std::vector<std::size_t> positions_;    ///< Of the same among the current file's fields.
  std::vector<Dictionary> dictionaries_;  ///< Of the same.
  std::vector<std::string> first_names_;
  Places places_;
  std::size_t rows_ = 0;
  std::size_t text_bytes_ = 0;  ///< That `texts_` holds.
  bool warned_of_bare_rows_ = false;
};

}  // namespace onegin::io
