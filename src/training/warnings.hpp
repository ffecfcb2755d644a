#pragma once

#include <span>
#include <string>
#include <vector>

#include "training/search.hpp"

namespace onegin::training {

/// What a user should know before trusting `outcome`, whose states are numbered as they will see
/// them once state `order[k]` has become state k.
std::vector<std::string> warnings_about(const Outcome& outcome, const Estimator& estimator,
                                        std::span<const ColumnProfile> columns,
                                        std::span<const std::size_t> order);

}  // namespace onegin::training
