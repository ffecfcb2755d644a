#pragma once

#include <cstddef>

#include "kernels/sweep.hpp"

// Combines the results of a forward and a backward sweep over one block of steps.

namespace onegin::kernels {

struct Join {
  Arithmetic arithmetic = Arithmetic::scaled;
  std::size_t width = 0;
  std::size_t states = 0;
  std::size_t nodes = 0;
  std::size_t steps = 0;
  bool wants_pairs = false;
  /// The forward sweep's filtered vectors. If so, they are replaced by the `leaving` ones, for
  /// which leaving[t][i] * transition[i][j] * arriving[t + 1][j] is the posterior of that pair of
  /// states, where `arriving` are the backward sweep's filtered vectors.
  double* forward = nullptr;
  PerStep<double> backward;  ///< The backward sweep's predicted vectors.
  PerLane<double> rows{};    ///< Each lane's posteriors are zero from this step on.
  PerLane<double> pairs{};   ///< And its leaving vectors from this one.
  PerLane<double> weights{};
};

/// Writes the posteriors, times each lane's weight, as [step][state][lane].
void join(const Join& block, double* posteriors);

/// The leaving and arriving vectors of the pairs in a block.
struct Pairs {
  Arithmetic arithmetic = Arithmetic::scaled;
  std::size_t width = 0;
  std::size_t steps = 0;
  const double* leaving = nullptr;
  const double* arriving = nullptr;
};

/// Adds the pairs' posteriors to `counts`, at the entries of `lists`, which has Layout::lists.
void count_listed(const Pairs& pairs, const Operator& lists, double* counts);

/// The row length of the matrix of `count_dense`.
constexpr std::size_t dense_count_stride(std::size_t states) { return (states + 7) / 8 * 8; }

/// Adds leaving[i] * arriving[j] to products[i][j], for Arithmetic::scaled.
void count_dense(const Pairs& pairs, std::size_t states, double* products);

}  // namespace onegin::kernels
