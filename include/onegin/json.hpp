#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// Writes JSON laid out for people. Each function returns the text of one value, and the lists and
// objects take such texts.

namespace onegin::json {

using Members = std::vector<std::pair<std::string, std::string>>;

/// The shortest digits that read back to the bit. JSON has no infinity, so that is a text: "-inf".
std::string number(double value);
std::string boolean(bool value);
std::string text(std::string_view value);
std::string texts(std::span<const std::string> values);
/// Nested lists of that shape, with the last axis on one line.
std::string array(std::span<const double> values, std::span<const std::size_t> shape);
std::string numbers(std::span<const double> values);

enum class Layout { lines, one_line };

std::string list(std::span<const std::string> values, Layout layout = Layout::lines);
std::string object(const Members& members, Layout layout = Layout::lines);

}  // namespace onegin::json
