#include <algorithm>
#include <cmath>

#include "base/numbers.hpp"
#include "base/parallel.hpp"
#include "base/quantile.hpp"
#include "emissions/observed.hpp"
#include "inference/paths.hpp"
#include "onegin/hmm.hpp"

namespace onegin {
namespace {

constexpr std::size_t rows_per_task = 1024;
constexpr double least_tail = 0x1p-53;

/// Where `value` stands among what the states emit in those proportions. `place`, from 0 to 1,
/// picks a point of the step that the distribution function takes at it.
double residual(const Emissions& emissions, std::span<const double> proportions, std::size_t column,
                double value, double place) {
  if (std::isnan(value)) return value;
  const double just_below = std::nextafter(value, -infinity);
  double probability = 0;
  for (std::size_t state = 0; state < proportions.size(); ++state) {
    if (proportions[state] < least_tail * least_tail) continue;
    probability += proportions[state] * std::lerp(emissions.cdf(state, column, just_below),
                                                  emissions.cdf(state, column, value), place);
  }
  return normal_quantile(std::clamp(probability, least_tail, 1 - least_tail));
}

void impose_labels(std::span<const State> labels, Matrix& proportions) {
  for (std::size_t row = 0; row < labels.size(); ++row) {
    if (labels[row] == unlabelled) continue;
    std::fill(proportions.row(row).begin(), proportions.row(row).end(), 0.0);
    proportions(row, labels[row]) = 1;
  }
}

}  // namespace

Matrix Hmm::residuals(const Sequences& data, const ResidualOptions& options,
                      Execution execution) const {
  using inference::Given;
  const Observed observed(*emissions(), data);
  inference::Problem problem = observed.problem(start(), transitions(), execution.threads);
  problem.weights = {};
  Matrix proportions = Matrix::unset(data.rows(), states());
  inference::predict(problem, options.forecast ? Given::earlier_rows : Given::other_rows,
                     proportions.values().data());
  impose_labels(data.labels(), proportions);

  Matrix result = Matrix::unset(data.rows(), emissions()->columns());
  parallel_for(divide_up(data.rows(), rows_per_task), execution.threads, [&](std::size_t task) {
    Random random(options.seed, task + 1);  // Stream 0 may have drawn the data.
    const std::size_t end = std::min(data.rows(), (task + 1) * rows_per_task);
    for (std::size_t row = task * rows_per_task; row < end; ++row) {
      for (std::size_t column = 0; column < result.columns(); ++column) {
        result(row, column) =
            residual(*emissions(), proportions.row(row), column, data.value(row, column),
                     options.randomised ? random.uniform() : 0.5);
      }
    }
  });
  return result;
}

}  // namespace onegin
