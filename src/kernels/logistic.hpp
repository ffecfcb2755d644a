#pragma once

#include <cstddef>
#include <span>

#include "onegin/tiles.hpp"

// For transitions that depend on covariates. Values for moves are [tile][from][to][lane].

namespace onegin::kernels {

/// Writes the rows less their `centres` to `out`, [tile][column][lane]. A missing value gives 0.
void centre_rows(const Tiles& rows, const double* centres, double* out);

/// Each move's slopes, which are [from][to][column], times each row.
void apply_slopes(const Tiles& rows, std::span<const double> slopes, double* out);

/// Writes, for each tile, each move's chance times the likelihood of the state that it enters, and
/// then those `likelihoods` themselves. A product that is not zero is at least `likelihood_floor`.
void enter_states(const double* chances, const double* likelihoods, std::size_t tiles,
                  std::size_t states, double* out);

}  // namespace onegin::kernels
