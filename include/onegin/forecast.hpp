#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "onegin/stream.hpp"

namespace onegin {

struct ForecastOptions {
  std::size_t steps = 10;
  std::vector<double> quantiles = {0.05, 0.5, 0.95};  ///< Each between 0 and 1.
  /// A row for each step, with the columns that the model conditions on and does not emit.
  Matrix given;
  /// Paths to simulate for emissions with lags or regressors. Other forecasts are exact.
  std::size_t draws = 20000;
  std::uint64_t seed = 0;
};

/// What one column will hold, with a row for each step. Symbols have only the probabilities.
struct ColumnForecast {
  std::vector<double> means;  ///< Of angles, the mean direction.
  Matrix quantiles;           ///< The least value whose distribution function reaches each level.
  Matrix probabilities;
};

struct Forecast {
  Matrix states;                        ///< Their probabilities at each step.
  std::vector<ColumnForecast> columns;  ///< Those that the model emits.
};

/// The steps after the stream's last row, given that the sequence lasts so long (docs/streams.md).
Forecast forecast(const Stream& stream, const ForecastOptions& options = {});

}  // namespace onegin
