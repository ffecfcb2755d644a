#pragma once

#include <string>

#include "onegin/fit.hpp"
#include "onegin/json.hpp"

namespace onegin::io {

/// The variational bound and a table of the intervals, after a blank line; empty if there are none.
std::string uncertainty_text(const Fit& fit);

/// `priors`, `posterior`, `level` and `intervals`, as far as the fit has them.
json::Members uncertainty_members(const Uncertainty& uncertainty);

}  // namespace onegin::io
