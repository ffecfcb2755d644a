#pragma once

#include <cstddef>
#include <vector>

#include "onegin/families.hpp"

// Emissions that depend on earlier rows and on other columns (docs/regression.md). The first `lags`
// rows of each sequence are conditioned on, as is a row that misses one of its inputs.

namespace onegin {

/// A state emits its `slopes` times the inputs, plus what the Gaussian `noise` emits, whose means
/// are thus the intercepts. The inputs are the D modelled columns at lag 1, then at lag 2 and so
/// on, and then R regressors, which are the data's last columns. Each state's slopes are D x (lags
/// * D + R). One matrix serves all states.
EmissionsPtr regression(const EmissionsPtr& noise, const std::vector<Matrix>& slopes,
                        std::size_t lags = 0);

/// A row of M probabilities for each state and each run of `lags` earlier symbols, with the state
/// varying slowest and the latest symbol fastest.
EmissionsPtr lagged_categorical(const Matrix& probabilities, std::size_t lags);

}  // namespace onegin
