#pragma once

#include <span>

#include "training/search/search.hpp"

namespace onegin::training {

/// Where more states only ever collapse, the search is left with poor sound fits or none. The best
/// fit of fewer states, with one of them doubled, is sound too: this returns it if it is better.
/// The states must be interchangeable.
Outcome or_with_twins(Outcome outcome, const Estimator& estimator,
                      std::span<const ColumnProfile> columns);

}  // namespace onegin::training
