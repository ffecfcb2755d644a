#pragma once

#include <span>

#include "inference/slices.hpp"

namespace onegin::inference {

/// Finds the exact entry and exit at every seam, and the scores of the slices, without waiting for
/// any slice: each is reduced to the K x K matrix of weights between its first and last states.
void transfer(const Problem& problem, Paths paths, std::span<const Seam> seams);

}  // namespace onegin::inference
