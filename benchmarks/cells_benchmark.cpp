// The standard cells: 12 models, 2 layouts and 4 operations, on one thread. The `step` counter is
// the time for one row.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "onegin/onegin.hpp"
#include "onegin/random.hpp"

namespace onegin {
namespace {

struct Shape {
  std::string family;
  std::size_t states;
  std::size_t columns;
  std::size_t rows;
};

Matrix draw(std::size_t rows, std::size_t columns, const std::function<double()>& element) {
  Matrix matrix = Matrix::unset(rows, columns);
  std::generate(matrix.values().begin(), matrix.values().end(), element);
  return matrix;
}

/// Rows from a flat Dirichlet distribution, with `stay` on the diagonal if that is given.
Matrix draw_distributions(Random& random, std::size_t rows, std::size_t columns, double stay = 0) {
  Matrix matrix = draw(rows, columns, [&] { return -std::log1p(-random.uniform()); });
  for (std::size_t row = 0; row < rows; ++row) {
    if (stay > 0) matrix(row, row) = 0;
    double total = 0;
    for (const double weight : matrix.row(row)) total += weight;
    for (double& weight : matrix.row(row)) weight *= (1 - stay) / total;
    if (stay > 0) matrix(row, row) = stay;
  }
  return matrix;
}

Matrix draw_covariance(Random& random, std::size_t columns) {
  const Matrix shared = draw(columns, 1, [&] { return 0.5 * random.normal(); });
  Matrix covariance = Matrix::unset(columns, columns);
  for (std::size_t row = 0; row < columns; ++row) {
    for (std::size_t column = 0; column < columns; ++column) {
      covariance(row, column) = shared(row, 0) * shared(column, 0);
    }
    covariance(row, row) += 0.5 + random.uniform();
  }
  return covariance;
}

EmissionsPtr draw_emissions(Random& random, const Shape& shape) {
  if (shape.family == "categorical")
    return categorical(draw_distributions(random, shape.states, 16));
  const std::size_t components = shape.family == "mixture" ? 4 : 1;
  const Matrix means =
      draw(shape.states * components, shape.columns, [&] { return random.normal(); });
  if (shape.family == "full") {
    std::vector<Matrix> covariances(shape.states);
    for (Matrix& covariance : covariances) covariance = draw_covariance(random, shape.columns);
    return multivariate_gaussian(means, covariances);
  }
  EmissionsPtr diagonal =
      gaussian(means, draw(means.rows(), means.columns(), [&] { return 0.5 + random.uniform(); }));
  if (components == 1) return diagonal;
  return mixture(draw_distributions(random, shape.states, components), diagonal);
}

void run_cell(benchmark::State& timer, const Shape& shape, std::size_t length,
              const std::string& operation) {
  Random random(shape.states);
  const Hmm model(std::vector(shape.states, 1 / static_cast<double>(shape.states)),
                  draw_distributions(random, shape.states, shape.states, 0.9),
                  draw_emissions(random, shape));
  const Matrix values = model.sample(shape.rows).observations;
  const std::vector<std::size_t> lengths(shape.rows / length, length);
  const Sequences data(values, lengths);
  const Execution one_thread{1};
  for ([[maybe_unused]] const auto iteration : timer) {
    if (operation == "log_likelihood") {
      benchmark::DoNotOptimize(model.log_likelihood(data, one_thread));
    } else if (operation == "viterbi") {
      benchmark::DoNotOptimize(model.viterbi(data, one_thread));
    } else if (operation == "posteriors") {
      benchmark::DoNotOptimize(model.posteriors(data, one_thread));
    } else {
      benchmark::DoNotOptimize(model.reestimate(model.statistics(data, one_thread)));
    }
  }
  timer.counters["step"] = {
      static_cast<double>(shape.rows),
      benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
}

[[maybe_unused]] const bool registered = [] {
  const std::vector<Shape> shapes = {
      {"categorical", 2, 1, 200000}, {"categorical", 4, 1, 200000},  {"categorical", 16, 1, 200000},
      {"categorical", 64, 1, 50000}, {"categorical", 256, 1, 20000}, {"diagonal", 2, 8, 200000},
      {"diagonal", 4, 8, 200000},    {"diagonal", 16, 8, 200000},    {"diagonal", 64, 8, 50000},
      {"diagonal", 3, 1, 200000},    {"full", 8, 8, 200000},         {"mixture", 8, 13, 50000}};
  for (const Shape& shape : shapes) {
    for (const std::size_t length : {shape.rows, std::size_t{100}}) {
      for (const char* operation : {"log_likelihood", "viterbi", "posteriors", "baum_welch"}) {
        const std::string name = shape.family + "/" + std::to_string(shape.states) +
                                 (length == shape.rows ? "/long/" : "/many/") + operation;
        benchmark::RegisterBenchmark(name.c_str(), run_cell, shape, length, operation);
      }
    }
  }
  return true;
}();

}  // namespace
}  // namespace onegin
