#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "io/grid.hpp"
#include "onegin/parameters.hpp"
#include "onegin/record.hpp"
#include "onegin/schema.hpp"

namespace onegin::io {

/// A row for each element of the emissions' parameters, with a cell for each state.
void add_parameters(Grid& grid, const Description& description, std::size_t states,
                    std::span<const Column> columns, const NamedBounds& intervals = {});

/// A second line for a cell, with the interval of one element of a parameter if it has one.
std::string interval_line(const NamedBounds& intervals, const std::string& name,
                          std::size_t element, std::string (*format)(double));

}  // namespace onegin::io
