#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <span>
#include <string>
#include <string_view>

#include "io/limits.hpp"
#include "io/table/cells.hpp"
#include "io/table/scanner.hpp"
#include "onegin/output.hpp"

// The pieces of which results in CSV are put together.

namespace onegin::io {

inline std::string csv_cell(std::string_view name) {
  std::string text;
  append_cell(text, guarded(name));
  return text;
}

/// The input's names and then those added, before any of which the input's gets "input_".
inline std::string csv_header(std::span<const std::string> input,
                              std::span<const std::string> added) {
  std::string text;
  for (const std::string& name : input) {
    const bool taken = std::find(added.begin(), added.end(), name) != added.end();
    append_cell(text, taken ? "input_" + name : name);
    text += ',';
  }
  for (const std::string& name : added) text += csv_cell(name) + ',';
  text.back() = '\n';
  return text;
}

/// Adds the shortest digits that read back to the bit, and then `after`.
template <class Number>
void append_number(std::string& text, Number value, char after) {
  std::array<char, 32> digits;
  char* end = std::to_chars(digits.begin(), digits.end() - 1, value).ptr;
  *end++ = after;
  text.append(digits.data(), end - digits.data());
}

inline void write_if_full(Output& output, std::string& text) {
  if (text.size() < megabyte / 4) return;
  output.write(text);
  text.clear();
}

}  // namespace onegin::io
