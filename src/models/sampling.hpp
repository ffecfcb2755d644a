#pragma once

#include <cstddef>

#include "onegin/random.hpp"
#include "onegin/transitions.hpp"

namespace onegin {

/// The next state, reached through any silent nodes, or the silent node at which the chain ends.
std::size_t draw_next(const Transitions& transitions, std::size_t from, Random& random);

}  // namespace onegin
