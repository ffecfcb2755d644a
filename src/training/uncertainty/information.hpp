#pragma once

#include <vector>

#include "onegin/uncertainty.hpp"
#include "training/uncertainty/surface.hpp"

namespace onegin::training {

/// From the observed information along the inner axes, for each flat value; one that none of them
/// moves is fixed. Empty if the information is singular.
std::vector<Margin> information_margins(const Surface& surface, double level);

}  // namespace onegin::training
