#pragma once

#include <span>

#include "onegin/emissions.hpp"

namespace onegin {

/// The states of all these emissions, one after another. Throws Error unless they are of one family
/// and shape.
EmissionsPtr stack(std::span<const EmissionsPtr> emissions);

}  // namespace onegin
