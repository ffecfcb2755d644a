#include "io/summary/grid.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/text.hpp"

namespace onegin::io {

void Grid::add(std::string label, std::size_t count,
               const std::function<std::string(std::size_t)>& cell) {
  std::vector<std::string> row = {std::move(label)};
  for (std::size_t index = 0; index < std::min(count, most_cells); ++index)
    row.push_back(cell(index));
  if (count > most_cells) row.emplace_back("...");
  add(std::move(row));
}

std::string Grid::text() const {
  std::vector<std::size_t> widths;
  for (const auto& row : rows_) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], display_width(row[column]));
    }
  }
  std::string text;
  for (const auto& row : rows_) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      if (widths[column] == 0) continue;
      const std::string padding(widths[column] - display_width(row[column]), ' ');
      line += column == 0 ? row[column] + padding : "  " + padding + row[column];
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::string rounded(double value) {
  const double size = std::abs(value);
  return size >= 1e4 && size < 1e12 ? fmt::format("{:.0f}", value) : fmt::format("{:.5g}", value);
}

std::string rounded_probability(double value) {
  return value == 0 ? "0" : fmt::format("{:.4f}", value);
}

std::string rounded_duration(double steps) {
  return steps < 0 || std::isinf(steps) ? "forever" : rounded(steps);
}

}  // namespace onegin::io
