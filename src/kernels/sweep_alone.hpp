#pragma once

#include "kernels/sweep.hpp"

namespace onegin::kernels {

/// `sweep` for a width of 1, which fills the vectors with states instead of recursions. It takes
/// panels, except in wide arithmetic, and diagonals.
void sweep_alone(Arithmetic arithmetic, const Operator& move, const Steps& steps, double* predicted,
                 Totals& totals);

/// The filtered weights of a step sum to `total`, after division by e to the `log_scale`.
struct RowTotal {
  double total = 0;
  double log_scale = 0;
};

/// A whole scaled step in registers, from one lane of a tile of log-likelihoods to the filtered
/// probabilities. It changes nothing, and the total is 0, if the states overfill a vector or the
/// step would not be exact. Both arrays need room for `panel_size` elements.
RowTotal sweep_row(const Operator& move, const double* logs, double* predicted,
                   double* probabilities);

}  // namespace onegin::kernels
