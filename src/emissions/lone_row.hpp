#pragma once

#include <span>

namespace onegin {

/// A second base for emissions without lags whose one row costs far less than a tile of them. A
/// live stream looks for it.
class LoneRowEmissions {
 public:
  /// Writes the row's log-likelihood under each state, `lanes` apart. It may return false instead,
  /// as for a missing or invalid value, and the row then goes through a tile.
  virtual bool lone_log_likelihoods(std::span<const double> row, double* out) const = 0;

 protected:
  ~LoneRowEmissions() = default;
};

}  // namespace onegin
