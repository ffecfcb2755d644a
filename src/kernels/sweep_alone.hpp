#pragma once

#include "kernels/sweep.hpp"

namespace onegin::kernels {

/// `sweep` for a width of 1, which fills the vectors with states instead of recursions. It takes
/// panels, except in wide arithmetic, and diagonals.
void sweep_alone(Arithmetic arithmetic, const Operator& move, const Steps& steps, double* predicted,
                 Totals& totals);

}  // namespace onegin::kernels
