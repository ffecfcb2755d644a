#pragma once

#include <cstddef>

#include "base/dictionary.hpp"

// What the readers refuse. docs/input.md states the same figures.

namespace onegin::io {

inline constexpr std::size_t megabyte = std::size_t{1} << 20;

/// Of a row of a table, or of a word.
inline constexpr std::size_t max_line = 16 * megabyte;
inline constexpr std::size_t max_columns = 10'000;
/// Of one column.
inline constexpr std::size_t max_symbols = Dictionary::most_texts;
/// A gzip file may grow to this size, or by this factor, whichever is more.
inline constexpr std::size_t max_inflated = 128 * megabyte;
inline constexpr std::size_t max_inflation = 250;
/// Gaps in time may add this many steps, or this many for each row, whichever is more.
inline constexpr std::size_t max_gap_steps = 1'000'000;
inline constexpr std::size_t max_gap_steps_per_row = 10;
inline constexpr std::size_t max_json_size = 1024 * megabyte;
inline constexpr std::size_t max_json_depth = 64;

}  // namespace onegin::io
