#pragma once

#include <algorithm>
#include <string>

#include "io/text.hpp"

// Names for the formats of sequences and profiles, which are lines of words.

namespace onegin::io {

inline std::string on_one_line(std::string text, char space = ' ') {
  std::replace_if(text.begin(), text.end(), is_space, space);
  return text;
}

inline std::string one_word(const std::string& name) {
  return name.empty() ? "_" : on_one_line(name, '_');
}

}  // namespace onegin::io
