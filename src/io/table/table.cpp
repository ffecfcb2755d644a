#include "onegin/table.hpp"

#include <fmt/core.h>

#include "io/text.hpp"

namespace onegin {

std::size_t TableColumn::size() const {
  return std::visit([](const auto& values) { return values.size(); }, cells);
}

std::string Table::where(std::size_t row, const std::string& column) const {
  std::string text = place ? place(row) : fmt::format("row {}", row);
  if (format == Format::table && !column.empty()) {
    text += ", column " + io::in_quotes(column);
  }
  return text;
}

}  // namespace onegin
