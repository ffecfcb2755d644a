#include "applications/tagger/spelling.hpp"

#include <algorithm>
#include <cmath>

#include "base/unicode.hpp"

namespace onegin::tagging {
namespace {

constexpr std::size_t longest_shape = 6;
// In characters.
constexpr std::size_t longest_suffix = 5;
constexpr std::size_t longest_cased_suffix = 3;
constexpr std::size_t longest_prefix = 3;
constexpr std::size_t longest_ending = 4;
constexpr std::size_t shortest_stem = 3;
constexpr std::size_t shortest_head = 4;
constexpr std::size_t longest_head = 24;
constexpr std::size_t longest_length = 9;

/// Scripts are told apart where one language mixes them: Latin from the rest, and the kana.
char sign_of(char32_t character) {
  const bool latin = character < 0x250 || (character >= 0x1E00 && character < 0x1F00);
  switch (class_of(character)) {
    case CharacterClass::upper:
      return latin ? 'A' : 'B';
    case CharacterClass::lower:
      return latin ? 'a' : 'b';
    case CharacterClass::caseless:
      if (character < 0x3040 || character >= 0x3100) return 'c';
      return character < 0x30A0 ? 'h' : 'k';
    case CharacterClass::digit:
      return '0';
    default:
      return character < 0x80 ? static_cast<char>(character) : 'x';
  }
}

/// A word's starts and ends, by their number of characters.
class Affixes {
 public:
  explicit Affixes(std::string_view word) : word_(word) {
    offsets_.reserve(word.size() + 1);
    for (std::size_t at = 0; at < word.size(); ++at) {
      if (!continues_character(word[at])) offsets_.push_back(at);
    }
    offsets_.push_back(word.size());
  }

  std::size_t length() const { return offsets_.size() - 1; }
  std::string_view first(std::size_t count) const { return word_.substr(0, offsets_[count]); }
  std::string_view last(std::size_t count) const {
    return word_.substr(offsets_[length() - count]);
  }

 private:
  std::string_view word_;
  std::vector<std::size_t> offsets_;
};

}  // namespace

Spelling::Spelling(std::string_view word) : word(word), lower(lower_case(word)) {
  for (const char32_t character : code_points(word)) {
    if (class_of(character) == CharacterClass::mark) continue;
    const char sign = sign_of(character);
    if (shape.size() < longest_shape && !shape.ends_with(sign)) shape += sign;
  }
}

Kind kind_of(const Spelling& spelling, const Dictionary& frequent) {
  const std::int32_t code = frequent.find(spelling.lower);
  if (code >= 0) return first_frequent_kind + code;
  return spelling.capitalised() ? capitalised_kind : plain_kind;
}

TagTable fold_case(const TagTable& words) {
  TagTable folded;
  for (std::size_t code = 0; code < words.rows.size(); ++code) {
    const std::string lower = lower_case(words.keys.texts()[code]);
    for (const TagWeight& count : words.rows[code]) folded.add(lower, count);
  }
  return folded;
}

// The names are listed in docs/tag.md. They are short because such keys are found much faster.
void Describer::describe(const Spelling& spelling, const Visit& visit) const {
  std::string name;
  const auto note = [&](std::initializer_list<std::string_view> parts, double strength = 1) {
    name.clear();
    for (const std::string_view part : parts) name += part;
    visit(name, strength);
  };
  const std::string_view style = spelling.capitalised() ? "A" : "a";
  const Affixes affixes(spelling.lower);
  const std::size_t length = affixes.length();

  note({"any"});
  note({style});
  note({"=", spelling.shape});
  note({style, "#", std::to_string(std::min(length, longest_length))});
  for (std::size_t size = 1; size <= std::min(length, longest_suffix); ++size) {
    note({">", affixes.last(size)});
    if (size <= longest_cased_suffix) note({style, ">", affixes.last(size)});
    if (size <= longest_prefix) note({"<", affixes.first(size)});
  }

  // "Walk" is like "walk".
  const std::span<const TagWeight> own = parameters_.words.find(spelling.word);
  const std::span<const TagWeight> any_case = folded_.find(spelling.lower);
  const double others = total_weight(any_case) - total_weight(own);
  for (const auto& [tag, count] : any_case) {
    const double elsewhere = count - weight_of(own, tag);
    if (elsewhere > 0)
      note({style, "~", parameters_.tags.texts()[tag]}, std::sqrt(elsewhere / others));
  }
  if (others == 0) note({style, "~"});

  // "walked" is "walk" with an ending.
  for (std::size_t size = 1; size <= longest_ending && size + shortest_stem <= length; ++size) {
    const std::string_view tag = usual_tag(affixes.first(length - size));
    if (!tag.empty()) note({"+", tag, " ", affixes.last(size)});
  }

  // "sleepwalk" ends in "walk".
  for (std::size_t size = std::min(length, longest_head + 1); size-- > shortest_head;) {
    const std::string_view tag = usual_tag(affixes.last(size));
    if (!tag.empty()) return note({"&", tag});
  }
}

std::string_view Describer::usual_tag(std::string_view lower) const {
  const std::span<const TagWeight> counts = folded_.find(lower);
  if (counts.empty()) return {};
  // Ties go by the tag, so that the order of the counts does not matter.
  const auto rarer = [](const TagWeight& one, const TagWeight& other) {
    return std::pair(one.weight, other.tag) < std::pair(other.weight, one.tag);
  };
  return parameters_.tags.texts()[std::max_element(counts.begin(), counts.end(), rarer)->tag];
}

}  // namespace onegin::tagging
