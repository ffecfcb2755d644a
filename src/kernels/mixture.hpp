#pragma once

#include <cstddef>
#include <span>

#include "onegin/tiles.hpp"

// Combines per-state values, all laid out [tile][state][lane].

namespace onegin::kernels {

/// The log-likelihoods of `size` consecutive components for each state. They are overwritten.
struct Components {
  double* logs;
  const double* log_weights;
  std::size_t tiles;
  std::size_t states;
  std::size_t size;
};

/// Each state's log-likelihood.
void mix_logs(const Components& components, double* out);

/// The same, as `exponentiate` would leave it.
void mix(const Components& components, double* out, double* offsets);

/// Divides each state's weight among its components, in proportion to their likelihoods.
void apportion(const Components& components, const double* weights, double* shares);

/// Adds to `totals` each state's weights on the rows that are not wholly missing.
void add_observed_weights(const Tiles& rows, const double* weights, std::size_t states,
                          double* totals);

/// Gives state k the values of state sources[k] among `shared` states.
void copy_states(const double* values, std::size_t tiles, std::size_t shared,
                 std::span<const std::size_t> sources, double* out);

/// The reverse: gives each of `shared` states the sum over the states whose source it is.
void pool_states(const double* values, std::size_t tiles, std::size_t shared,
                 std::span<const std::size_t> sources, double* out);

/// Adds whole tiles of values to `totals`.
void add(std::span<const double> values, double* totals);

/// Adds `factor` times each row's `amounts`, [tile][lane], to its total for one of `states` states.
void add_to_state(std::span<const double> amounts, double factor, std::size_t state,
                  std::size_t states, double* totals);

}  // namespace onegin::kernels
