#pragma once

#include <cstddef>
#include <vector>

#include "onegin/fit.hpp"

namespace onegin::training {

/// Factorial models to climb from, with `states` states in each chain. Chains seldom switch at the
/// same time, so the jumps between successive rows are mostly single effects.
std::vector<Hmm> additive_starts(const Sequences& data, const FitOptions& options,
                                 std::size_t states);

}  // namespace onegin::training
