#pragma once

#include <cstddef>

#include "base/scratch.hpp"
#include "inference/batch.hpp"

namespace onegin::inference {

/// Stores K logarithms (null for zeros), less the largest, in one lane of a vector of weights.
/// Returns the largest.
double encode(const Batch& batch, const double* logs, double* vector, std::size_t lane);

/// The logarithm of one weight in such a vector.
double decode(const Batch& batch, const double* vector, std::size_t state, std::size_t lane);

/// Writes the logarithms of one lane, less the largest, and returns the largest.
double decode(const Batch& batch, const double* vector, std::size_t lane, double* logs);

/// The state of a sweep over a batch: each lane's predicted weights and their scale.
class Recursion {
 public:
  Recursion(const Batch& batch, Direction direction);

  /// Starts a lane afresh from K logarithms.
  void begin(std::size_t lane, const double* logs);
  /// Starts a lane as the one before it was just started, which spares the exponentials.
  void begin_like_previous(std::size_t lane);
  void run(const kernels::Steps& steps);

  const double* predicted() const { return predicted_.data(); }
  /// The logarithm of what has been divided out of a lane, apart from the emissions' offsets.
  double log_scale(std::size_t lane) const;
  double log_offset(std::size_t lane) const { return totals_.offset[lane]; }
  /// Whether the arithmetic has had enough range for each of the first `count` lanes.
  bool exact(std::size_t count) const;

 private:
  void reset(std::size_t lane, double initial_scale);

  const Batch& batch_;
  const kernels::Operator& move_;
  Scratch<> predicted_;
  kernels::Totals totals_;
  kernels::PerLane<double> initial_scale_{};
};

}  // namespace onegin::inference
