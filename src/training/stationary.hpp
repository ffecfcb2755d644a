#pragma once

#include <span>
#include <vector>

#include "onegin/transitions.hpp"

namespace onegin::training {

/// Throws Error if the chain has more than one.
std::vector<double> stationary_start(const Transitions& transitions);

/// The M-step for a chain that starts in its stationary distribution, where the transitions explain
/// both `counts`, one for each entry, and `start_counts`. It climbs from `transitions`, moving only
/// the entries that are `free`.
Transitions maximise_stationary(Transitions transitions, std::span<const double> counts,
                                std::span<const double> start_counts,
                                const std::vector<bool>& free);

}  // namespace onegin::training
