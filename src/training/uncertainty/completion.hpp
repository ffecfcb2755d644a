#pragma once

#include <cstddef>
#include <span>

#include "onegin/hmm.hpp"
#include "onegin/random.hpp"

namespace onegin::training {

/// In each state; 1 unless the emissions are a mixture.
std::size_t components_of(const Hmm& model);

/// The statistics of the data with the states in `path`. What an E-step would still average over is
/// drawn: mixture components, and missing cells that are correlated with observed ones. Each state
/// of `path` becomes itself times `components_of(model)`, plus its component.
Statistics complete(const Hmm& model, const Sequences& data, std::span<State> path, Random& random);

}  // namespace onegin::training
