#include "base/unicode.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <clocale>
#include <cstdlib>
#include <cwchar>
#include <cwctype>

namespace onegin {
namespace {

locale_t unicode_locale() {
  static const locale_t locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  return locale;
}

/// The thread's locale for as long as it lives.
class UnicodeScope {
 public:
  UnicodeScope() = default;
  UnicodeScope(const UnicodeScope&) = delete;
  UnicodeScope& operator=(const UnicodeScope&) = delete;
  ~UnicodeScope() { uselocale(usual_); }

 private:
  locale_t usual_ = uselocale(unicode_locale());
};

/// The C library counts these digits as letters. Each script has ten in a row.
bool is_decimal(char32_t character) {
  constexpr std::array<char32_t, 21> zeros = {U'0',  0x660, 0x6F0, 0x7C0,  0x966,  0x9E6,  0xA66,
                                              0xAE6, 0xB66, 0xBE6, 0xC66,  0xCE6,  0xD66,  0xDE6,
                                              0xE50, 0xED0, 0xF20, 0x1040, 0x17E0, 0x1810, 0xFF10};
  return std::any_of(zeros.begin(), zeros.end(),
                     [&](char32_t zero) { return character - zero < 10; });
}

}  // namespace

std::u32string code_points(std::string_view text) {
  const UnicodeScope scope;
  std::u32string characters;
  characters.reserve(text.size());
  while (!text.empty()) {
    std::mbstate_t state{};
    wchar_t character = 0;
    const std::size_t size = std::mbrtowc(&character, text.data(), text.size(), &state);
    characters += size > text.size() ? U'\uFFFD' : static_cast<char32_t>(character);
    text.remove_prefix(size == 0 || size > text.size() ? 1 : size);
  }
  return characters;
}

std::string lower_case(std::string_view text) {
  const UnicodeScope scope;
  std::string lower;
  for (const char32_t character : code_points(text)) {
    std::mbstate_t state{};
    std::array<char, MB_LEN_MAX> bytes{};
    const auto letter = static_cast<wchar_t>(std::towlower(character));
    lower.append(bytes.data(), std::wcrtomb(bytes.data(), letter, &state));
  }
  return lower;
}

std::size_t display_width(std::string_view text) {
  const UnicodeScope scope;
  std::size_t width = 0;
  for (const char32_t character : code_points(text)) {
    width += std::abs(wcwidth(static_cast<wchar_t>(character)));  // -1 stands for unknown.
  }
  return width;
}

CharacterClass class_of(char32_t character) {
  const locale_t locale = unicode_locale();
  static const std::wctype_t combining = wctype_l("combining", locale);
  if (iswlower_l(character, locale) != 0) return CharacterClass::lower;
  if (iswupper_l(character, locale) != 0) return CharacterClass::upper;
  if (is_decimal(character)) return CharacterClass::digit;
  if (iswctype_l(character, combining, locale) != 0) return CharacterClass::mark;
  return iswalpha_l(character, locale) != 0 ? CharacterClass::caseless : CharacterClass::other;
}

}  // namespace onegin
