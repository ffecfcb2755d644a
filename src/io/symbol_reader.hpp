#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/dictionary.hpp"
#include "io/overflow.hpp"
#include "io/source.hpp"
#include "onegin/dataset.hpp"

namespace onegin::io {

/// The name of the one column of FASTA and text.
inline constexpr std::string_view symbol_column = "symbol";

/// Gathers FASTA or text into a table of one column, which takes a byte a symbol while it can.
class SymbolReader {
 public:
  SymbolReader(Format format, const Choices& choices, const Overflow& overflow);

  void read(Source& source);
  Table finish();

 private:
  /// Where a sequence began.
  struct Start {
    std::size_t row;
    std::size_t file;
    std::size_t line;
    std::size_t earlier = 0;  ///< Its symbols in tables that were handed over.
  };

  void add_line(std::string_view line);
  void add_fasta(std::string_view line);
  void add_characters(std::string_view line);
  void add_words(std::string_view line);
  void add(std::string_view symbol);
  void begin_sequence(std::string id);
  void mark_ambiguous_letters();
  /// Hands the table over, and goes on from its last row.
  void overflow();

  const Choices& choices_;
  const Overflow& overflow_;
  std::size_t most_rows_;
  bool by_line_;
  Table table_;
  TableColumn column_;
  Dictionary symbols_;
  std::array<std::uint8_t, 256> letters_{};  ///< The code of each byte of FASTA seen so far.
  std::optional<bool> nucleic_;              ///< Settled by the first table.
  std::vector<std::string> files_;
  std::vector<Start> starts_;
  std::size_t line_ = 0;
  bool line_begun_ = false;  ///< Whether a part of the line came in the last chunk.
};

}  // namespace onegin::io
