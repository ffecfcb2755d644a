#pragma once

#include <cstddef>
#include <span>

#include "onegin/hmm.hpp"

// A model of K mixtures of C components, seen as one of K * C states.

namespace onegin::training {

/// The same process with a state for each component.
Hmm expand_mixtures(const Hmm& model);

/// Renumbers the components of an assignment so that those which are entered and left alike, as
/// the components of one state are, stand together in runs of `each`.
void group_components(std::span<State> assignment, std::size_t states, std::size_t each);

}  // namespace onegin::training
