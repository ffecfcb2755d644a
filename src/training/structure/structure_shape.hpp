#pragma once

#include <cstddef>

#include "onegin/fit.hpp"

namespace onegin::training {

/// Whether the options ask for more than one first-order chain.
bool is_structured(const StructureShape& shape);

/// The length of the histories of states that they need.
std::size_t remembered_states(const FitOptions& options);

/// The number of hidden chains that they ask for.
std::size_t count_chains(const StructureShape& shape, const Sequences& data);

/// Whether the model's states are the combinations of those of several chains.
bool has_chains(const Hmm& model);

/// Throws Error if the structure, be it that of `init`, does not go with the other options.
void check_structure_shape(const Sequences& data, const FitOptions& options);

/// Throws Error, with its size, if the structure would be too large to hold with this many states.
void check_structure_size(const Sequences& data, const StructureShape& shape, std::size_t states);

}  // namespace onegin::training
