#pragma once

#include <span>

#include "onegin/parameters.hpp"

namespace onegin {

/// The M-step of a regression, whose first three parameters are its intercepts, its variances or
/// covariances, and its slopes. Each state has a record of the centred moments of the modelled
/// columns and then the inputs.
Description estimate_regression(Description description, std::span<const double> statistics,
                                const Estimation& estimation);

}  // namespace onegin
