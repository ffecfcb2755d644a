#pragma once

#include <cstddef>
#include <vector>

#include "onegin/hmm.hpp"

namespace onegin {

/// How a forecast summarises a column.
struct ColumnKind {
  std::size_t symbols = 0;
  bool angle = false;
};

/// One for each column that the model emits.
std::vector<ColumnKind> column_kinds(const Hmm& model);

}  // namespace onegin
