#pragma once

#include <span>

namespace onegin {

/// The inverse of normal_cdf, for a probability strictly between 0 and 1.
double normal_quantile(double probability);

/// Of a sample in rising order, interpolated between its values.
double sample_quantile(std::span<const double> sorted, double probability);

}  // namespace onegin
