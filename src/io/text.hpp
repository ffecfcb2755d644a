#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "base/unicode.hpp"

namespace onegin::io {

inline bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
inline bool is_space(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }

inline std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

/// The first word of `text`, which loses it and the spaces around it.
inline std::string_view take_word(std::string_view& text) {
  text = trimmed(text);
  const std::string_view word(text.begin(), std::find_if(text.begin(), text.end(), is_space));
  text = trimmed(text.substr(word.size()));
  return word;
}

/// Of UTF-8 text.
std::size_t count_characters(std::string_view text);
std::size_t count_line_ends(std::string_view text);
/// The offset of the first byte that is NUL or is not UTF-8, or npos.
std::size_t find_binary(std::string_view text);

/// What two spellings of a column's name share: case, padding and word separators aside.
std::string name_key(std::string_view name);

/// Users' text for one line of a terminal: abridged, and with control characters spelt out.
std::string printable(std::string_view text);
/// The same in quotes.
std::string in_quotes(std::string_view text);
/// The first few, in quotes and with commas.
std::string listed(std::span<const std::string> names);
/// "1 row", "2 rows".
std::string counted(std::size_t count, std::string_view noun);

}  // namespace onegin::io
