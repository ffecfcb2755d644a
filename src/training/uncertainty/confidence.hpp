#pragma once

#include "training/estimator.hpp"

namespace onegin::training {

/// Gives a maximum-likelihood `fit` its standard errors and confidence intervals.
void add_confidence_intervals(Fit& fit, const Estimator& estimator);

}  // namespace onegin::training
