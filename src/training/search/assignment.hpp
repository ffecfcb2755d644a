#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "onegin/hmm.hpp"

// An assignment gives each row a state, or leaves it `unlabelled`.

namespace onegin::training {

/// The statistics of the emissions when each row gives the part `blur` of its weight to all the
/// states evenly, and the rest to its own.
std::vector<double> emission_statistics(const Emissions& emissions, const Sequences& data,
                                        std::span<const State> assignment, double blur);

/// The assignment's first states and moves, with a little added to every count, and no emissions.
Statistics chain_statistics(const Transitions& transitions, const Sequences& data,
                            std::span<const State> assignment);

std::vector<std::size_t> rows_of(std::span<const State> assignment, std::size_t state);

/// Renumbers the states to agree with the labels as far as they can, then imposes the labels.
void match_labels(std::span<State> assignment, std::span<const State> labels, std::size_t states);

/// Renumbers the states in order of the mean position of their rows.
void order_by_position(std::span<State> assignment, std::span<const double> positions,
                       std::size_t states);

}  // namespace onegin::training
