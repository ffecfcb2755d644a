#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "io/table/excerpt.hpp"
#include "onegin/dataset.hpp"

namespace onegin::io {

struct Header {
  std::vector<std::string> names;  ///< Distinct, and invented where the file has none.
  bool present = false;
  bool row_names = false;  ///< Whether each row begins with a cell that the header leaves out.
  std::size_t first_record = 0;  ///< Of the data, in the excerpt.
  std::size_t titles = 0;        ///< Records passed over above the table, comments aside.
};

/// Finds where the table begins, and whether it has a header unless `present` says so.
Header find_header(const Excerpt& excerpt, std::optional<bool> present, const Choices& choices);

}  // namespace onegin::io
