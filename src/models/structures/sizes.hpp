#pragma once

#include <cstddef>

namespace onegin {

bool has_room_for_order(std::size_t states, std::size_t order);

/// Throws Error, with the size, if the model would be too large to hold.
void require_room_for_order(std::size_t states, std::size_t order);

}  // namespace onegin
