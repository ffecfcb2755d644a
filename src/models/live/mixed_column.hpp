#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "models/live/column_kind.hpp"
#include "onegin/forecast.hpp"

namespace onegin {

/// The forecast of one column of emissions that depend on nothing but the state. Borrows them.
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

}  // namespace onegin
