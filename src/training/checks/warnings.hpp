#pragma once

#include <span>
#include <string>
#include <vector>

#include "training/search/search.hpp"

namespace onegin::training {

/// What a user should know before trusting `outcome`, whose states are numbered as they will see
/// them once state `order[k]` has become state k.
std::vector<std::string> warnings_about(const Outcome& outcome, const Estimator& estimator,
                                        std::span<const ColumnProfile> columns,
                                        std::span<const std::size_t> order);

/// For a fit of one state that won over others.
void warn_of_coarse_columns(Fit& fit, std::span<const ColumnProfile> columns,
                            std::vector<std::size_t> coarse);

/// For the final model of a Bayesian method, whose prior hides a collapse from the search.
void warn_of_posterior_collapse(Fit& fit, const Estimator& estimator,
                                std::span<const ColumnProfile> columns);

}  // namespace onegin::training
