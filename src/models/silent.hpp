#pragma once

#include <span>
#include <string>
#include <vector>

#include "onegin/hmm.hpp"

// The recursions cross silent states between two rows. These functions cross them before the first
// row and after the last. An end is a silent state with no way out.

namespace onegin {

/// The names of the states and then of the silent ones, with numbers for any that have none.
std::vector<std::string> node_names(const Schema& schema, std::size_t states, std::size_t nodes);

/// A model from moves among its states and then the silent ones that `schema` names, which may be
/// in any order. Throws Error, naming them, if some form a cycle.
Hmm with_silent_states(std::span<const double> start, std::vector<Transition> moves,
                       EmissionsPtr emissions, Schema schema);

/// How the routes between two states make one weight.
enum class Routes { all, best };

/// From a chain whose start covers its silent states, one that starts and ends where it emits.
Expansion close_over_silence(const Expansion& chain, Routes routes);

/// The statistics with the start counted over silent states too, and the moves before the first row
/// and after the last among the transitions.
Statistics with_silent_routes(Statistics statistics, std::span<const double> start,
                              const Transitions& transitions);

}  // namespace onegin
