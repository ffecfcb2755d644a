#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

// The Levenshtein distances of many short pairs, with one pair in each byte of a vector.

namespace onegin::kernels {

inline constexpr std::size_t longest_short_text = 511;

/// Sets `distances[p]` for each p in `order`, and `edits[p]` unless that is null, as PairAlignment
/// spells them. The texts are short, and their symbols are bytes below 255. It is quickest if
/// neighbours in `order` are of like length.
void match_short(const std::pair<std::string_view, std::string_view>* pairs,
                 std::span<const std::uint16_t> order, double* distances, std::string* edits);

}  // namespace onegin::kernels
