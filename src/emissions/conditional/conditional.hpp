#pragma once

#include <cstddef>

#include "onegin/emissions.hpp"
#include "onegin/sequences.hpp"

namespace onegin {

/// Emissions whose distribution function depends on the lags and regressors of a row.
class Conditional : public Emissions {
 public:
  /// At a cell's own value, in a row that has `lags()` before it in its sequence. NaN if one of its
  /// inputs is missing.
  virtual double cdf_at(std::size_t state, const Sequences& data, std::size_t row,
                        std::size_t column) const = 0;
};

}  // namespace onegin
