#pragma once

#include <span>
#include <vector>

#include "models/chain/elimination.hpp"

// For chains too entangled to eliminate, which are those that mix fast. Each function throws Error
// if it does not converge.

namespace onegin {

/// A multiple of the stationary distribution of a chain with one class and no exits.
std::vector<double> iterate_balance(const Subchain& chain);

/// What each state earns until the exit, if a step in it earns `earnings`.
std::vector<double> iterate_totals(const Subchain& chain, std::span<const double> earnings);

}  // namespace onegin
