#pragma once

#include "emissions/registry.hpp"

namespace onegin {

/// Blank emissions like those of `family`, but with the lags and regressors of the outline's shape.
/// Throws Error for a family that can take neither.
EmissionsPtr blank_conditional(const Family& family, const Outline& outline);

}  // namespace onegin
