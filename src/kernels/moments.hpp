#pragma once

#include <cstddef>

#include "onegin/tiles.hpp"

// Adds weighted rows to records of centred moments (see Section). `guesses`, [state][column], are
// where the means are expected; poor ones cost time but not accuracy.

namespace onegin::kernels {

/// [tile][state][lane].
struct Weights {
  const double* values;
  std::size_t states;
};

/// A record of one dimension for each [state][column]. Missing cells are skipped.
void column_moments(const Tiles& rows, const Weights& weights, const double* guesses,
                    double* records);

/// A record of all the columns for each state. No cell may be missing.
void joint_moments(const Tiles& rows, const Weights& weights, const double* guesses,
                   double* records);

}  // namespace onegin::kernels
