#pragma once

#include <span>
#include <string>
#include <vector>

#include "onegin/hmm.hpp"

// What a fit does otherwise for emissions with lags or regressors.

namespace onegin::training {

/// Inputs may explain nearly all of a column's spread, so its floor follows what they leave.
void lower_floors(const Hmm& model, const Sequences& data, std::span<double> floors);

/// Of the rows that say nothing because one of their inputs is missing.
std::vector<std::string> missing_input_warnings(const Emissions& emissions, const Sequences& data);

}  // namespace onegin::training
