#pragma once

#include <cstddef>

#include "onegin/tiles.hpp"

namespace onegin::kernels {

/// Adds each row's weights, [tile][state][lane], to its symbol's row of `counts`, [symbol][state].
/// The symbols are the first column of `rows`; any that is not below `symbols` is skipped.
void tally(const Tiles& rows, std::size_t symbols, const double* weights, std::size_t states,
           double* counts);

}  // namespace onegin::kernels
