#include "onegin/forecast.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "models/live/mixed_column.hpp"
#include "models/live/simulated_paths.hpp"

namespace onegin {
namespace {

void check_options(const ForecastOptions& options, std::size_t given_columns) {
  if (options.steps == 0 || options.draws == 0) fail("steps and draws must be at least 1");
  for (const double level : options.quantiles) {
    if (level > 0 && level < 1) continue;
    fail("a quantile is {}; give a probability between 0 and 1", level);
  }
  const Matrix& given = options.given;
  if (given.columns() != given_columns || (given_columns > 0 && given.rows() < options.steps)) {
    fail("to forecast {} steps, this model needs as many rows of its {} given columns, not {} x {}",
         options.steps, given_columns, given.rows(), given.columns());
  }
}

/// Takes a step at which nothing that the model emits is seen.
void pass(Stream& stream, std::span<const double> given, std::size_t step) {
  std::vector<double> row(stream.model().columns() - given.size(), not_a_number);
  row.insert(row.end(), given.begin(), given.end());
  try {
    stream.step(row);
  } catch (const ImpossibleSequence&) {
    fail("the sequence must end before step {} of the forecast", step + 1);
  }
}

ColumnForecast blank(ColumnKind kind, const ForecastOptions& options) {
  if (kind.symbols > 0) return {.probabilities = Matrix::filled(options.steps, kind.symbols, 0)};
  return {std::vector<double>(options.steps),
          Matrix::unset(options.steps, options.quantiles.size())};
}

void mix(const Emissions& emissions, std::span<const ColumnKind> kinds,
         const ForecastOptions& options, Forecast& result) {
  for (std::size_t column = 0; column < kinds.size(); ++column) {
    const MixedColumn mixed(emissions, column, kinds[column]);
    for (std::size_t step = 0; step < options.steps; ++step) {
      mixed.summarise(result.states.row(step), options.quantiles, step, result.columns[column]);
    }
  }
}

void simulate(const Stream& stream, std::span<const ColumnKind> kinds,
              const ForecastOptions& options, Forecast& result) {
  Stream first = stream;
  pass(first, options.given.row(0), 0);
  SimulatedPaths paths(stream, first.state().filtered, options.draws, options.seed);
  for (std::size_t step = 0; step < options.steps; ++step) {
    paths.advance(options.given.row(step));
    for (std::size_t column = 0; column < kinds.size(); ++column) {
      paths.summarise(column, kinds[column], options.quantiles, step, result.columns[column]);
    }
  }
}

}  // namespace

Forecast forecast(const Stream& stream, const ForecastOptions& options) {
  const Hmm& model = stream.model();
  const std::vector<ColumnKind> kinds = column_kinds(model);
  check_options(options, model.given_columns());
  Forecast result{Matrix::unset(options.steps, model.states())};
  Stream ahead = stream;
  for (std::size_t step = 0; step < options.steps; ++step) {
    pass(ahead, options.given.row(step), step);
    std::copy_n(ahead.probabilities().begin(), model.states(), result.states.row(step).begin());
  }
  for (const ColumnKind kind : kinds) result.columns.push_back(blank(kind, options));
  if (model.lags() > 0 || model.emissions()->regressors() > 0) {
    simulate(stream, kinds, options, result);
  } else {
    mix(*model.emissions(), kinds, options, result);
  }
  return result;
}

}  // namespace onegin
