#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "onegin/dataset.hpp"
#include "onegin/table.hpp"

namespace onegin {

/// How files are written (docs/input.md). What is not given is found from each file.
struct ReadOptions {
  std::optional<Format> format;
  std::string encoding;  ///< As iconv names it. By default UTF-8.
  char delimiter = 0;    ///< A space stands for any run of spaces and tabs.
  char decimal = 0;      ///< '.' or ','.
  std::optional<bool> header;
  bool all_text = false;  ///< Whether to keep every cell as written, such as ids of many digits.
  unsigned threads = 0;
};

/// The rows of tables as they were written, but always with commas, to be written out again.
struct RowTexts {
  struct Block {
    struct Extent {
      std::uint32_t first = 0;
      std::uint32_t size = 0;
    };

    std::string text;
    std::vector<Extent> rows;

    std::string_view row(std::size_t index) const {
      return std::string_view(text).substr(rows[index].first, rows[index].size);
    }
  };

  std::vector<std::string> header;
  std::vector<Block> blocks;
};

/// Reads tables, FASTA or text, compressed or not; "-" is standard input, and a pattern such
/// as "logs/*.csv" stands for its files. Each file is a sequence,
/// as is each record of FASTA. Only the columns that `choices` call for are parsed. The rows of
/// tables also go to `rows` if that is given. Throws Error with the file, line, column and cause.
Table read_table(std::span<const std::string> paths, const Choices& choices = {},
                 const ReadOptions& options = {}, RowTexts* rows = nullptr);

}  // namespace onegin
