#pragma once

#include <span>
#include <vector>

#include "models/chain/graph.hpp"

// The linear systems of a chain, solved by elimination and, for whatever that leaves, by iteration.

namespace onegin {

/// A probability for each of the states of a closed class.
std::vector<double> class_distribution(const Graph& graph, std::span<const State> states);

/// Throws Error if the chain has more than one.
std::vector<double> stationary_distribution(const Graph& graph);

/// What each state earns until it reaches `target`, which all must, if a step in it earns
/// `earnings`.
std::vector<double> totals_until(const Graph& graph, State target, std::vector<double> earnings);

Absorption find_absorption(const Graph& graph);
Hitting find_hitting(const Graph& graph, const std::vector<bool>& targets);

}  // namespace onegin
