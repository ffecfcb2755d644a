#pragma once

#include "io/model/json.hpp"
#include "onegin/structure.hpp"

namespace onegin::io {

/// Whether a sum of probabilities misses 1 by about as much as rounding to a few digits does. The
/// sums of a saved model are closer, so it is never altered.
bool rounded_by_hand(double total);

/// From the "emissions" of a model file. Throws JsonError.
EmissionsPtr read_emissions(const Json& json);

/// From its "structure".
StructurePtr read_structure(const Json& json);

}  // namespace onegin::io
