#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/scratch.hpp"

namespace onegin::io {

/// Where each cell of a chunk ends, found for all of them at once.
///
/// A Scanner learns where a cell begins only by reading the one before, so it waits on each. With
/// this index a column is one tight loop over independent cells.
class CellIndex {
 public:
  /// Pads `text`, which ends in "\n", for as long as it lives, so cells can be read by whole words.
  CellIndex(std::string& text, char delimiter, std::size_t fields);
  CellIndex(const CellIndex&) = delete;
  CellIndex& operator=(const CellIndex&) = delete;
  ~CellIndex() { text_.resize(size_); }

  /// 0 unless the text is plain: it has no quotes, and each line has all the fields and is filled.
  std::size_t rows() const { return rows_; }

  /// Calls `use(row, text)` for the fields from `first` to `last` of each row, padding included.
  template <class Use>
  void for_each(std::size_t first, std::size_t last, Use use) const {
    const char* text = text_.data();
    const std::uint32_t* starts = starts_.data();
    for (std::size_t row = 0, rows = rows_, fields = fields_; row < rows; ++row, starts += fields)
      use(row, std::string_view(text + starts[first], starts[last + 1] - 1 - starts[first]));
  }

 private:
  std::size_t find_cells(char delimiter);
  bool are_rows_filled(std::size_t rows, char delimiter) const;

  std::string& text_;
  std::size_t size_;
  std::size_t fields_;
  Scratch<std::uint32_t> starts_;
  std::size_t rows_ = 0;
};

}  // namespace onegin::io
