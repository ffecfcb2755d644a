#pragma once

#include <cstddef>

#include "onegin/tiles.hpp"

// Rows of counts, each conditioned on the total of its observed cells.

namespace onegin::kernels {

struct Multinomials {
  std::size_t states;
  const double* probabilities;  ///< [state][column].
  const double* logs;           ///< Of the probabilities.
};

/// `out` is [tile][state][lane].
void multinomial(const Tiles& rows, const Multinomials& model, double* out);

/// Adds the weighted counts to `counts`, [state][column], with the expected ones for missing cells.
void multinomial_counts(const Tiles& rows, const Multinomials& model, const double* weights,
                        double* counts);

}  // namespace onegin::kernels
