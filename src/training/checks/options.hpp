#pragma once

#include "onegin/fit.hpp"

namespace onegin::training {

/// Throws Error if the options contradict each other or the data.
void check_options(const Sequences& data, const FitOptions& options);

/// One more than the highest label, or 0 if no row has one.
std::size_t labelled_states(const Sequences& data);

/// The numbers of states that the options and the labels allow. `most` is 0 if it is left open.
StateRange states_to_try(const Sequences& data, const FitOptions& options);

}  // namespace onegin::training
