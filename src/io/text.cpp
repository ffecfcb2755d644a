#include "io/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>

namespace onegin::io {
namespace {

/// Counts in runs of a fixed length, which the compiler turns into vector code.
template <class Test>
std::size_t count_bytes(std::string_view text, Test test) {
  constexpr std::size_t run = 128;
  std::size_t total = 0;
  for (; text.size() >= run; text.remove_prefix(run)) {
    std::uint8_t count = 0;
    for (std::size_t index = 0; index < run; ++index) count += test(text[index]) ? 1 : 0;
    total += count;
  }
  return total + std::count_if(text.begin(), text.end(), test);
}

/// The bytes in the character that starts `text`, or 0 if it is malformed.
std::size_t character_size(std::string_view text) {
  const auto first = static_cast<unsigned char>(text[0]);
  if (first < 0x80) return first == 0 ? 0 : 1;
  const std::size_t size = 2 + (first >= 0xE0 ? 1 : 0) + (first >= 0xF0 ? 1 : 0);
  if (first < 0xC2 || first > 0xF4 || text.size() < size ||
      !std::all_of(&text[1], text.data() + size, continues_character)) {
    return 0;
  }
  const unsigned lead = first << 8 | static_cast<unsigned char>(text[1]);
  const bool overlong = (lead >= 0xE000 && lead < 0xE0A0) || (lead >= 0xF000 && lead < 0xF090);
  const bool surrogate = lead >= 0xEDA0 && lead < 0xEE00;
  return overlong || surrogate || lead >= 0xF490 ? 0 : size;
}

}  // namespace

std::size_t count_characters(std::string_view text) {
  return text.size() - count_bytes(text, continues_character);
}

std::size_t count_line_ends(std::string_view text) {
  return count_bytes(text, [](char byte) { return byte == '\n'; });
}

std::size_t find_binary(std::string_view text) {
  if (count_bytes(text, [](char byte) { return static_cast<signed char>(byte) <= 0; }) > 0) {
    for (std::size_t at = 0, size = 0; at < text.size(); at += size) {
      size = character_size(text.substr(at));
      if (size == 0) return at;
    }
  }
  return std::string_view::npos;
}

std::string name_key(std::string_view name) {
  std::string key = lower_case(name);
  std::erase_if(key, [](char letter) { return is_space(letter) || letter == '_'; });
  return key;
}

std::string printable(std::string_view text) {
  constexpr std::size_t most = 60;
  std::string shown;
  for (const char byte : text) {
    if (shown.size() >= most && !continues_character(byte)) return shown + "...";
    const auto code = static_cast<unsigned char>(byte);
    shown += code < ' ' || code == 0x7F ? fmt::format("\\x{:02x}", code) : std::string(1, byte);
  }
  return shown;
}

std::string in_quotes(std::string_view text) { return '"' + printable(text) + '"'; }

std::string listed(std::span<const std::string> names) {
  constexpr std::size_t most = 20;
  std::string list;
  for (const std::string& name : names.first(std::min(most, names.size()))) {
    list += (list.empty() ? "" : ", ") + in_quotes(name);
  }
  return names.size() > most ? fmt::format("{} and {} more", list, names.size() - most) : list;
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace onegin::io
