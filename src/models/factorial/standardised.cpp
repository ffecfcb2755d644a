#include "models/factorial/standardised.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/linear_algebra.hpp"

namespace onegin {
namespace {

void whiten(std::span<const double> factor, std::span<double> values) {
  for (std::size_t row = 0; row < values.size(); ++row) {
    const std::span<const double> weights = factor.subspan(row * values.size(), values.size());
    values[row] = (values[row] - dot(weights.first(row), values)) / weights[row];
  }
}

Matrix departures(const Sequences& data, const Additive& emissions) {
  if (data.columns() != emissions.columns()) {
    fail("the data have {} columns, but the model has {}", data.columns(), emissions.columns());
  }
  if (!data.labels().empty()) fail("a factorial model of this size takes no labels");
  Matrix values = Matrix::unset(data.rows(), data.columns());
  for (std::size_t row = 0; row < data.rows(); ++row) {
    for (std::size_t column = 0; column < data.columns(); ++column) {
      const double value = data.value(row, column);
      if (std::isinf(value)) throw DataError(row, column, emissions.objection(column, value));
      if (std::isnan(value) != std::isnan(data.value(row, 0))) {
        throw DataError(row, column,
                        "a factorial model of this size takes only whole missing rows");
      }
      values(row, column) = value - emissions.baseline()[column];
    }
  }
  return values;
}

}  // namespace

Standardised::Standardised(const Additive& emissions, const Sequences& data)
    : factor(emissions.covariance()), rows(departures(data, emissions)), lengths(data.count()) {
  std::transform(data.offsets().begin() + 1, data.offsets().end(), data.offsets().begin(),
                 lengths.begin(), std::minus());
  const std::size_t columns = data.columns();
  cholesky(columns, factor.data());
  for (std::size_t row = 0; row < data.rows(); ++row) whiten(factor, rows.row(row));
  const double* effect = emissions.effects().data();
  for (const std::size_t size : emissions.sizes()) {
    Matrix& own = effects.emplace_back(Matrix::filled(size, columns, 0));
    for (std::size_t state = 1; state < size; ++state, effect += columns) {
      std::copy_n(effect, columns, own.row(state).begin());
      whiten(factor, own.row(state));
    }
  }
}

}  // namespace onegin
