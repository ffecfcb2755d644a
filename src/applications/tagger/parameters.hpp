#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <vector>

#include "base/dictionary.hpp"

namespace onegin::tagging {

/// Counted from 0. The number of tags stands for what lies before and after a sentence.
using Tag = std::int32_t;
/// What the hidden chain sees of a word: which of the frequent words it is, or else its case.
using Kind = std::int32_t;

inline constexpr Kind boundary_kind = 0;
inline constexpr Kind capitalised_kind = 1;
inline constexpr Kind plain_kind = 2;
inline constexpr Kind first_frequent_kind = 3;

struct TagWeight {
  Tag tag = 0;
  double weight = 0;
};

/// Texts, each with a weight for some of the tags.
struct TagTable {
  Dictionary keys;
  std::vector<std::vector<TagWeight>> rows;

  /// Empty for an unknown key.
  std::span<const TagWeight> find(std::string_view key) const;
  /// The row of a key, new or old.
  std::vector<TagWeight>& row(std::string_view key);
  void add(std::string_view key, TagWeight weight);
};

double total_weight(std::span<const TagWeight> row);
/// 0 if the row does not list it.
double weight_of(std::span<const TagWeight> row, Tag tag);

struct HiddenState {
  Tag tag = 0;
  Kind kind = boundary_kind;

  auto operator<=>(const HiddenState&) const = default;
};

struct Trigram {
  Tag earlier = 0;
  HiddenState last;
  HiddenState next;
  std::uint32_t count = 0;

  auto operator<=>(const Trigram&) const = default;
};

/// All that training learns and that a model file holds.
struct Parameters {
  Dictionary tags;
  Dictionary frequent;  ///< The words, in lower case, that are kinds of their own.
  TagTable words;       ///< How often each word had each tag.
  TagTable features;    ///< The weights of the guesser.
  std::vector<Trigram> trigrams;

  Tag boundary() const { return static_cast<Tag>(tags.texts().size()); }
  std::size_t kinds() const { return first_frequent_kind + frequent.texts().size(); }
};

}  // namespace onegin::tagging
