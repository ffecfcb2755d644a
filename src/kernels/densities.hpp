#pragma once

#include <array>
#include <cstddef>

#include "onegin/tiles.hpp"

// Evaluates the formulas of density_formulas.hpp on independent columns, skipping missing cells.

namespace onegin::kernels {

enum class Density {
  bernoulli,
  beta,
  binomial,
  exponential,
  gamma,
  negative_binomial,
  poisson,
  student_t,
  von_mises,
  zero_inflated_poisson
};

/// What a formula needs to know of one state in one column.
using Coefficients = std::array<double, 8>;

struct Densities {
  Density density;
  std::size_t states;
  const Coefficients* coefficients;  ///< [state][column].
};

/// The weight, and the weighted sums of up to three features of the values.
inline constexpr std::size_t sums_per_cell = 4;

/// Whether each value is missing or from `least` to `most`, and whole if `whole` is set.
bool all_within(const Tiles& rows, double least, double most, bool whole);

/// `out` is [tile][state][lane].
void log_densities(const Tiles& rows, const Densities& densities, double* out);

/// Adds to `sums`, [state][column][sum]; `weights` is [tile][state][lane].
void feature_sums(const Tiles& rows, const Densities& densities, const double* weights,
                  double* sums);

/// Multiplies `weights` by 1 / (1 + z^2 / degrees) for one column under Density::student_t.
void student_weights(const Tiles& rows, const Densities& densities, std::size_t column,
                     const double* weights, double* out);

/// The log of each cell, [tile][column][lane], and each row's sum of them, [tile][lane].
void take_logs(const Tiles& rows, double* logs, double* totals);

}  // namespace onegin::kernels
