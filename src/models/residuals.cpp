#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "base/parallel.hpp"
#include "base/quantile.hpp"
#include "emissions/blocks.hpp"
#include "emissions/conditional/conditional.hpp"
#include "inference/paths.hpp"
#include "models/live/column_kind.hpp"
#include "models/posed.hpp"
#include "onegin/hmm.hpp"

namespace onegin {
namespace {

constexpr std::size_t rows_per_task = 1024;
constexpr double least_tail = 0x1p-53;

double normal_score(double probability) {
  return normal_quantile(std::clamp(probability, least_tail, 1 - least_tail));
}

/// Where `value` stands among what the states emit in those proportions. `place`, from 0 to 1,
/// picks a point of the step that the distribution function may take at a whole number.
double residual(const Emissions& emissions, std::span<const double> proportions, std::size_t column,
                double value, double place) {
  if (std::isnan(value)) return value;
  const bool whole = value == std::floor(value);
  double probability = 0;
  for (std::size_t state = 0; state < proportions.size(); ++state) {
    if (proportions[state] < least_tail * least_tail) continue;
    double level = emissions.cdf(state, column, value);
    if (whole)
      level =
          std::lerp(emissions.cdf(state, column, std::nextafter(value, -infinity)), level, place);
    probability += proportions[state] * level;
  }
  return normal_score(probability);
}

/// The same for a cell of a regression. One that is conditioned on has none.
double regression_residual(const Conditional& emissions, std::span<const double> proportions,
                           const Sequences& data, std::size_t row, std::size_t column) {
  const std::size_t first = *std::prev(std::ranges::upper_bound(data.offsets(), row));
  if (row - first < emissions.lags()) return not_a_number;
  double probability = 0;
  for (std::size_t state = 0; state < proportions.size(); ++state) {
    probability += proportions[state] * emissions.cdf_at(state, data, row, column);
  }
  return std::isnan(probability) ? probability : normal_score(probability);
}

/// Adds what a row says apart from its modelled values: its label, and its covariates.
void add_circumstances(const Hmm& model, const Sequences& data, Matrix& logs) {
  Matrix blank = Matrix::filled(data.rows(), data.columns(), not_a_number);
  for (std::size_t row = 0; row < data.rows(); ++row) {
    for (std::size_t column = model.emissions()->columns(); column < data.columns(); ++column) {
      blank(row, column) = data.value(row, column);
    }
  }
  const Sequences rest = Sequences(blank).with_labels(data.labels());
  const Posed posed(model, rest, {});
  const Scratch added(block_tiles * logs.columns() * lanes);
  for_each_block(data.rows(), [&](const kernels::Block& block) {
    posed.observed.log_likelihoods(block, added.data());
    for_each_row(block, data.rows(), [&](std::size_t row, std::size_t tile, std::size_t lane) {
      for (std::size_t state = 0; state < logs.columns(); ++state) {
        logs(row, state) += added[(tile * logs.columns() + state) * lanes + lane];
      }
    });
  });
}

/// A row for each of the data's, with the log weights of the expansion's states.
Matrix predicted_logs(const Hmm& model, const Sequences& data, bool forecast, Execution execution) {
  using inference::Given;
  const Posed posed(model, data, execution);
  inference::Problem problem = posed.unweighted();
  if (forecast) problem.end = {};
  Matrix logs = Matrix::unset(data.rows(), problem.states());
  inference::predict(problem, forecast ? Given::earlier_rows : Given::other_rows,
                     logs.values().data());
  if (!data.labels().empty() || data.columns() > model.emissions()->columns()) {
    add_circumstances(model, data, logs);
  }
  return logs;
}

/// The proportions are of the expansion's states, or of the model's if they are fewer.
void pool(const Expansion& chain, std::span<const double> logs, std::span<double> proportions) {
  const double total = log_sum_exp(logs);
  std::fill(proportions.begin(), proportions.end(), 0.0);
  for (std::size_t state = 0; state < logs.size(); ++state) {
    proportions[proportions.size() == logs.size() ? state : chain.reported_as(state)] +=
        std::exp(logs[state] - total);
  }
}

}  // namespace

Matrix Hmm::residuals(const Sequences& data, const ResidualOptions& options,
                      Execution execution) const {
  // A mean-adjusted autoregression is a regression only once it is expanded.
  const Emissions& judged = lags() > emissions()->lags() ? *expansion().emissions : *emissions();
  const auto* regression = dynamic_cast<const Conditional*>(&judged);
  if (regression != nullptr && lags() > 0 && !options.forecast) {
    fail("with lags, later rows depend on a row's value, so ask for forecast residuals");
  }
  const Matrix logs = predicted_logs(*this, data, options.forecast, execution);
  Matrix result = Matrix::unset(data.rows(), columns() - given_columns());
  const std::vector<ColumnKind> kinds = column_kinds(*this);
  // The distribution function of an angle runs from -pi to pi.
  const auto value_at = [&](std::size_t row, std::size_t column) {
    const double value = data.value(row, column);
    return kinds[column].angle ? std::remainder(value, 2 * std::numbers::pi) : value;
  };
  parallel_for(divide_up(data.rows(), rows_per_task), execution.threads, [&](std::size_t task) {
    Random random(options.seed, task + 1);  // Stream 0 may have drawn the data.
    std::vector<double> proportions(judged.states());
    const std::size_t end = std::min(data.rows(), (task + 1) * rows_per_task);
    for (std::size_t row = task * rows_per_task; row < end; ++row) {
      pool(expansion(), logs.row(row), proportions);
      for (std::size_t column = 0; column < result.columns(); ++column) {
        const double place = options.randomised ? random.uniform() : 0.5;
        result(row, column) =
            regression != nullptr
                ? regression_residual(*regression, proportions, data, row, column)
                : residual(judged, proportions, column, value_at(row, column), place);
      }
    }
  });
  return result;
}

}  // namespace onegin
