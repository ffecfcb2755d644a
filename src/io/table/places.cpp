#include "io/table/places.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace onegin::io {

const Places::File& Places::file_of(std::size_t row) const {
  return std::partition_point(files_.begin(), files_.end(),
                              [&](const File& file) { return file.row <= row; })[-1];
}

std::size_t Places::line_of(std::size_t row) const {
  const Mark& mark = std::partition_point(marks_.begin(), marks_.end(),
                                          [&](const Mark& other) { return other.row <= row; })[-1];
  return mark.line + (row - mark.row);
}

std::string Places::operator()(std::size_t row) const {
  return fmt::format("{}, line {}", file_of(row).name, line_of(row));
}

Places Places::from(std::size_t row) const {
  Places places;
  places.begin_file(file_of(row).name, 0);
  places.add({0, line_of(row)});
  return places;
}

}  // namespace onegin::io
