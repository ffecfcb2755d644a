#include "io/places.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace onegin::io {

std::string Places::operator()(std::size_t row) const {
  const auto has_begun = [&](const auto& entry) { return entry.row <= row; };
  const File& file = std::partition_point(files_.begin(), files_.end(), has_begun)[-1];
  const Mark& mark = std::partition_point(marks_.begin(), marks_.end(), has_begun)[-1];
  return fmt::format("{}, line {}", file.name, mark.line + (row - mark.row));
}

}  // namespace onegin::io
