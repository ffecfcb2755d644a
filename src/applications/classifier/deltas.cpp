#include "applications/classifier/deltas.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "base/value_type.hpp"

namespace onegin {
namespace {

constexpr std::size_t delta_reach = 2;

/// By least squares, from the pairs of rows about `row` that are both there. The rows `first` and
/// `last` stand in for those beyond them.
double slope(const Matrix& values, std::size_t column, std::size_t row, std::size_t first,
             std::size_t last) {
  double rise = 0;
  double run = 0;
  for (std::size_t reach = 1; reach <= delta_reach; ++reach) {
    const double change = values(std::min(row + reach, last), column) -
                          values(row - std::min(reach, row - first), column);
    if (!std::isfinite(change)) continue;
    rise += static_cast<double>(reach) * change;
    run += static_cast<double>(2 * reach * reach);
  }
  return run > 0 && !std::isnan(values(row, column)) ? rise / run : not_a_number;
}

}  // namespace

Matrix Deltas::extend(const Sequences& data) const {
  const std::size_t own = data.columns();
  if (order > most) fail("deltas go up to order {}, not {}", most, order);
  for (const std::size_t column : columns) {
    if (column >= own) fail("column {} has deltas, but there are only {} columns", column, own);
  }
  Matrix values = Matrix::unset(data.rows(), own + added());
  with_typed(data.values(), data.type(), [&](const auto* cells) {
    for (std::size_t row = 0; row < data.rows(); ++row) {
      std::copy_n(cells + row * own, own, values.row(row).data());
    }
  });
  for (std::size_t sequence = 0; sequence < data.count(); ++sequence) {
    const std::size_t first = data.offsets()[sequence];
    const std::size_t end = data.offsets()[sequence + 1];
    for (std::size_t index = 0; index < added(); ++index) {
      const std::size_t of = index < columns.size() ? columns[index] : own + index - columns.size();
      for (std::size_t row = first; row < end; ++row) {
        values(row, own + index) = slope(values, of, row, first, end - 1);
      }
    }
  }
  return values;
}

std::vector<Column> Deltas::extend(std::vector<Column> names) const {
  for (std::size_t index = 0; index < added() && !names.empty(); ++index) {
    const std::string prefix(index / columns.size() + 1, 'd');
    names.push_back({prefix + '_' + names.at(columns[index % columns.size()]).name});
  }
  return names;
}

classification::Extended::Extended(const Sequences& data, const Deltas& deltas)
    : sequences_(data.with_labels({})) {
  if (deltas.added() == 0) return;
  values_ = deltas.extend(data);
  std::vector<std::size_t> lengths(data.count());
  std::adjacent_difference(data.offsets().begin() + 1, data.offsets().end(), lengths.begin());
  sequences_ = Sequences(values_, lengths).with_weights(data.weights());
}

}  // namespace onegin
