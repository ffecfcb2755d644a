#include <fmt/core.h>

#include <cmath>

#include "onegin/json.hpp"

namespace onegin::json {
namespace {

std::string enclose(char open, std::span<const std::string> values, char close, Layout layout) {
  const bool lines = layout == Layout::lines && !values.empty();
  std::string whole(1, open);
  for (const std::string& value : values) {
    if (&value != values.data()) whole += lines ? "," : ", ";
    if (lines) whole += "\n  ";
    for (const char letter : value) {
      whole += letter;
      if (letter == '\n') whole += "  ";
    }
  }
  if (lines) whole += '\n';
  return whole + close;
}

}  // namespace

std::string number(double value) {
  if (value == 0 && std::signbit(value)) return "-0.0";
  return std::isfinite(value) ? fmt::format("{}", value) : fmt::format("\"{}\"", value);
}

std::string boolean(bool value) { return value ? "true" : "false"; }

std::string text(std::string_view value) {
  std::string quoted = "\"";
  for (const char letter : value) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    const auto code = static_cast<unsigned char>(letter);
    quoted += code < ' ' ? fmt::format("\\u{:04x}", code) : std::string(1, letter);
  }
  return quoted + '"';
}

std::string texts(std::span<const std::string> values) {
  std::vector<std::string> items;
  for (const std::string& value : values) items.push_back(text(value));
  return list(items, Layout::one_line);
}

std::string array(std::span<const double> values, std::span<const std::size_t> shape) {
  if (shape.empty()) return number(values[0]);
  std::vector<std::string> items;
  for (std::size_t index = 0; index < shape[0]; ++index) {
    const std::size_t size = values.size() / shape[0];
    items.push_back(array(values.subspan(index * size, size), shape.subspan(1)));
  }
  return list(items, shape.size() == 1 ? Layout::one_line : Layout::lines);
}

std::string numbers(std::span<const double> values) {
  const std::size_t size = values.size();
  return array(values, {&size, 1});
}

std::string list(std::span<const std::string> values, Layout layout) {
  return enclose('[', values, ']', layout);
}

std::string object(const Members& members, Layout layout) {
  std::vector<std::string> items;
  for (const auto& [key, value] : members) items.push_back(text(key) + ": " + value);
  return enclose('{', items, '}', layout);
}

}  // namespace onegin::json
