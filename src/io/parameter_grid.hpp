#pragma once

#include <cstddef>
#include <span>

#include "io/grid.hpp"
#include "onegin/parameters.hpp"
#include "onegin/schema.hpp"

namespace onegin::io {

/// A row for each element of the emissions' parameters, with a cell for each state.
void add_parameters(Grid& grid, const Description& description, std::size_t states,
                    std::span<const Column> columns);

}  // namespace onegin::io
