#pragma once

#include <cstddef>

#include "onegin/tiles.hpp"

// One normal distribution with correlated columns, on rows that miss some cells.

namespace onegin::kernels {

struct Normal {
  const double* mean;
  const double* whitener;  ///< The inverse Cholesky factor.
  double peak;             ///< The log density at the mean.
};

struct GappedRows {
  Tiles rows;
  /// Laid out as `rows`: each row's missing columns in rising order, and then NaN.
  const double* gaps;
};

/// The log density of each row's observed cells, [tile][lane].
void marginal_gaussian(const GappedRows& gapped, const Normal& normal, double* out);

/// Copies the rows to `completed` with each missing cell replaced by its conditional mean, and adds
/// their conditional covariances, times `weights` ([tile][lane]), to the matrix `scatter`.
void complete_gaussian(const GappedRows& gapped, const Normal& normal, const double* weights,
                       double* completed, double* scatter);

}  // namespace onegin::kernels
