#pragma once

#include "applications/profile/scorer.hpp"

// The recursion of kernels::sum_paths, node by node in numbers of any range.

namespace onegin::profile {

Sweeper wide_sweeper(const ProfileWeights& weights);

/// Takes the best path in place of the sum of all. Only for sequences that score near zero.
Sweeper best_path_sweeper(const ProfileWeights& weights);

}  // namespace onegin::profile
