#pragma once

#include <span>

#include "onegin/tiles.hpp"

namespace onegin::kernels {

/// Writes each column of `rows` less its weighted sum of `inputs` to `out`, [tile][column][lane].
/// An input points to its values in the first tile, and has the stride of `rows`. `slopes` is
/// [column][input]. A row with a missing input comes out as missing.
void subtract_inputs(const Tiles& rows, std::span<const double* const> inputs, const double* slopes,
                     double* out);

}  // namespace onegin::kernels
