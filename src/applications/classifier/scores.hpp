#pragma once

#include "onegin/classifier.hpp"

// What prediction, training and connected words share.

namespace onegin::classification {

void check_columns(const Classifier& classifier, const Sequences& data);
void check_labels(const Classes& classes, std::size_t sequences);

/// A row for each sequence of data that have their deltas, and a column for each class.
Matrix log_likelihoods(std::span<const ClassModel> classes, const Sequences& data,
                       Execution execution);

/// Adds the log of each class's prior.
Matrix with_priors(Matrix log_likelihoods, std::span<const ClassModel> classes);

}  // namespace onegin::classification
