#pragma once

#include <span>
#include <vector>

#include "onegin/parameters.hpp"
#include "onegin/transitions.hpp"

namespace onegin::training {

/// Throws Error if the chain has more than one.
std::vector<double> stationary_start(const Transitions& transitions);

/// The M-step for a chain that starts in its stationary distribution, where the transitions explain
/// both `counts`, one for each entry, and `start_counts`. It climbs from `transitions`, which are
/// the values of `table`, and heeds that parameter's prior and frozen elements.
Transitions maximise_stationary(Transitions transitions, const Parameter& table,
                                std::vector<double> counts, std::span<const double> start_counts,
                                const Estimation& estimation);

}  // namespace onegin::training
