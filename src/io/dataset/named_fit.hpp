#pragma once

#include <functional>
#include <span>
#include <string>

#include "onegin/fit.hpp"

namespace onegin::io {

/// Returns `train(options)` for data that have this schema, whose states are those that the labels
/// name, and these families. The data's warnings come before the fit's own.
Fit named_fit(const Schema& schema, const std::vector<std::string>& families,
              std::span<const std::string> warnings, FitOptions options,
              const std::function<Fit(const FitOptions&)>& train);

}  // namespace onegin::io
