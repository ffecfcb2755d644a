#pragma once

#include "onegin/hmm.hpp"

// The kinds of start, for models with a structure.

namespace onegin::training {

/// The first of the structure's distributions of first states.
const Parameter& structure_start(const Structure& structure);

Hmm with_uniform_start(const Hmm& model);
Hmm with_stationary_start(const Hmm& model);

/// `next` with the transitions that best explain the statistics of `model`, first states included,
/// if each chain starts in its stationary distribution.
Hmm with_stationary_transitions(const Hmm& next, const Hmm& model, const Statistics& statistics,
                                const Estimation& estimation);

}  // namespace onegin::training
