#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "onegin/forecast.hpp"
#include "onegin/random.hpp"

// The two ways to the distribution of a future row: mixing the states' own, and simulating.

namespace onegin {

/// How a column is summarised.
struct ColumnKind {
  std::size_t symbols = 0;
  bool angle = false;
};

/// One for each column that the model emits.
std::vector<ColumnKind> column_kinds(const Hmm& model);

/// One column of emissions that depend on nothing but the state. Borrows them.
class MixedColumn {
 public:
  MixedColumn(const Emissions& emissions, std::size_t column, ColumnKind kind);

  /// Fills a step of `out` for the states in these proportions.
  void summarise(std::span<const double> proportions, std::span<const double> levels,
                 std::size_t step, ColumnForecast& out) const;

 private:
  double mean(std::span<const double> proportions) const;
  double quantile(std::span<const double> proportions, double level) const;

  const Emissions& emissions_;
  std::size_t column_;
  bool angle_;
  Matrix table_;  ///< The probability of each symbol in each state.
  std::vector<Moments> moments_;
};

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
