#pragma once

#include <cstddef>

namespace onegin {

bool has_room_for_order(std::size_t states, std::size_t order);

// Each of these throws Error, with the size, if the model would be too large to hold.

void require_room_for_order(std::size_t states, std::size_t order);
void require_room_for_covariates(std::size_t states);
void require_room_for_durations(std::size_t states, std::size_t longest);

}  // namespace onegin
