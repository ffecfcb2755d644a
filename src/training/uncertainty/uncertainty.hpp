#pragma once

#include "training/estimator.hpp"

namespace onegin::training {

/// Throws Error if the options ask for what the method cannot give.
void check_uncertainty(const Sequences& data, const FitOptions& options);

/// The same for what only the model's shape tells, so that no search is wasted on it.
void check_uncertainty(const Specification& specification);

inline bool is_bayesian(Method method) {
  return method == Method::variational || method == Method::gibbs;
}

bool wants_uncertainty(const FitOptions& options);

/// Adds to the winning fit what its method and the options call for. Gibbs sampling replaces its
/// model by the posterior mean.
void add_uncertainty(Fit& fit, const Estimator& estimator);

}  // namespace onegin::training
