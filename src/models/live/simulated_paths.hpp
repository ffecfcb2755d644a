#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "models/live/column_kind.hpp"
#include "onegin/forecast.hpp"
#include "onegin/random.hpp"

namespace onegin {

/// Continuations of a stream, all drawn a step at a time.
class SimulatedPaths {
 public:
  /// `first` has the probabilities of the expansion's states at the first step.
  SimulatedPaths(const Stream& stream, std::span<const double> first, std::size_t draws,
                 std::uint64_t seed);

  void advance(std::span<const double> given);
  /// Fills a step of `out` from the latest row of the paths that have not ended.
  void summarise(std::size_t column, ColumnKind kind, std::span<const double> levels,
                 std::size_t step, ColumnForecast& out) const;

 private:
  const Hmm& model_;
  Random random_;
  std::vector<std::size_t> states_;
  Matrix recent_;  ///< For each path, as in StreamState.
  bool begun_ = false;
};

}  // namespace onegin
