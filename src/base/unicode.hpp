#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// UTF-8 text in any script, whatever the user's locale.

namespace onegin {

/// Whether a byte is not the first of its character.
inline bool continues_character(char byte) { return (byte & 0xC0) == 0x80; }

/// A byte that is part of no character gives U+FFFD.
std::u32string code_points(std::string_view text);
std::string lower_case(std::string_view text);
/// The columns that it takes on a terminal.
std::size_t display_width(std::string_view text);

enum class CharacterClass {
  upper,
  lower,
  caseless,  ///< A letter of a script without case.
  digit,
  mark,  ///< It combines with the character before it.
  other,
};

CharacterClass class_of(char32_t character);

}  // namespace onegin
