#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "io/summary/grid.hpp"
#include "onegin/parameters.hpp"
#include "onegin/record.hpp"
#include "onegin/schema.hpp"

namespace onegin::io {

/// A row for each element of the emissions' parameters, with a cell for each state.
void add_parameters(Grid& grid, const Description& description, std::size_t states,
                    std::span<const Column> columns, const NamedBounds& intervals);

/// Those of one part of the emissions, under the names that they have within it.
NamedBounds bounds_of_part(const NamedBounds& intervals, std::size_t part);

/// One element, over its `interval_line`.
std::string parameter_cell(const Parameter& parameter, std::size_t element,
                           const NamedBounds& intervals, std::string (*format)(double));

/// A second line for a cell, with the interval of one element of a parameter if it has one.
std::string interval_line(const NamedBounds& intervals, const std::string& name,
                          std::size_t element, std::string (*format)(double));

}  // namespace onegin::io
