#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "io/table/header.hpp"
#include "onegin/read.hpp"

namespace onegin::io {

/// How one column of a file is parsed.
struct Field {
  enum class Kind {
    skipped,
    number,
    date,
    text,
    name,       ///< Text in which only an empty cell is missing.
    undecided,  ///< Text that becomes numbers if it all turns out to be numbers.
  };

  std::string name;
  Kind kind = Kind::skipped;
  char decimal = 0;  ///< 0 while nothing shows which mark it is.
};

/// All that is needed to parse any chunk of one file.
struct Layout {
  std::string file;
  char delimiter = ',';
  std::vector<Field> fields;
  /// Whether a row of bare delimiters is a step with every value missing, or just spacing.
  bool bare_rows_are_steps = false;
};

/// Parses only the columns that the choices call for.
Layout plan_layout(const Excerpt& excerpt, const Header& header, const Choices& choices,
                   const ReadOptions& options);

}  // namespace onegin::io
