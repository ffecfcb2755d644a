#pragma once

#include <string>

#include "applications/match/lattice.hpp"

// The cheapest alignment on a lattice of costs.

namespace onegin::match {

double least_cost(const Lattice& lattice);

/// Also sets `edits`, as PairAlignment spells them.
double least_cost(const Lattice& lattice, std::string& edits);

}  // namespace onegin::match
