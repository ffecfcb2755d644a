#pragma once

#include "training/estimator.hpp"

namespace onegin::training {

/// The flat parameters of fits, each trained from `start`, to data that are simulated from `model`
/// with the lengths, gaps and labelled rows of the real data. A row for each fit.
Matrix bootstrap(const Estimator& estimator, const Hmm& model, const Hmm& start);

}  // namespace onegin::training
