#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "io/text.hpp"

// The formats of sequences and profiles are lines of words.

namespace onegin::io {

/// The first word of `text`, which loses it and the spaces around it.
inline std::string_view take_word(std::string_view& text) {
  text = trimmed(text);
  const std::string_view word(text.begin(), std::find_if(text.begin(), text.end(), is_space));
  text = trimmed(text.substr(word.size()));
  return word;
}

inline std::string on_one_line(std::string text, char space = ' ') {
  std::replace_if(text.begin(), text.end(), is_space, space);
  return text;
}

inline std::string one_word(const std::string& name) {
  return name.empty() ? "_" : on_one_line(name, '_');
}

}  // namespace onegin::io
