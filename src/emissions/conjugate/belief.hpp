#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "onegin/emissions.hpp"

// What the conjugate families share.

namespace onegin {

/// What a vague prior weighs, in rows.
inline constexpr double vague_weight = 0.01;

/// A hyperparameter with one value for each of an array's `size` elements. Throws Error unless it
/// is given and in the domain.
std::vector<double> read_belief(const Hyperparameters& belief, const std::string& name,
                                std::size_t rows, std::size_t size,
                                Domain domain = Domain::positive);

/// Of Dirichlet distributions, over the outcomes to which `belief` gives any weight.
double dirichlet_divergence(std::span<const double> belief, std::span<const double> prior);

/// Replaces concentrations by the normalised geometric means of their Dirichlet distribution, and
/// returns the log of what those summed to.
double to_geometric_means(std::span<double> concentrations);

/// By how much expected log-likelihoods fall short of those of some proper emissions.
struct Discount {
  std::size_t width;  ///< Of the runs of columns that have one amount.
  bool per_count;     ///< Whether it is due for each count, or once if any cell is observed.
  std::vector<double> amounts;  ///< [state][run], to be added.
};

EmissionsPtr discounted(EmissionsPtr proper, Discount discount);

}  // namespace onegin
