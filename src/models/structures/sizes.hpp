#pragma once

#include <cstddef>

namespace onegin {

/// Of two states each; a State cannot number the combinations of more.
inline constexpr std::size_t most_chains = 30;

bool has_room_for_order(std::size_t states, std::size_t order);

// Each of these throws Error, with the size, if the model would be too large to hold.

void require_room_for_order(std::size_t states, std::size_t order);
void require_room_for_covariates(std::size_t states);
void require_room_for_durations(std::size_t states, std::size_t longest);

}  // namespace onegin
