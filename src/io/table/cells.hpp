#pragma once

#include <optional>
#include <string>
#include <string_view>

// What the text of one cell, without its quotes and padding, can mean.

namespace onegin::io {

/// Empty, NA, NaN, #N/A, null and the like.
bool is_missing(std::string_view cell);

/// The same, or a mark such as "?" or "None" that could be a symbol but stands for no number.
bool is_missing_number(std::string_view cell);

/// A number as people write them, with `decimal` ('.' or ',') before the fraction: it may have
/// thousands separators, a currency or percent sign, and a minus in several forms.
std::optional<double> parse_number(std::string_view cell, char decimal = '.');

/// With an apostrophe before a text that a spreadsheet would run as a formula.
std::string guarded(std::string_view text);

/// The inverse.
std::string_view unguarded(std::string_view cell);

}  // namespace onegin::io
