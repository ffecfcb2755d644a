#pragma once

#include <string>
#include <string_view>

#include "io/summary/grid.hpp"

// Whatever takes `text` escapes it, and whatever takes `html` does not.

namespace onegin::io {

std::string escaped(std::string_view text);

/// `opening` is the tag's name and any attributes.
std::string element(std::string_view opening, std::string_view html);

/// A line end becomes a break. Nothing if the text is empty.
std::string paragraph(std::string_view text, std::string_view opening = "p");

/// A table for each of the grid's, headed by its first row. A cell's second line is small.
std::string html_tables(const Grid& grid);

}  // namespace onegin::io
