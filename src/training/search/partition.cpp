#include "training/search/partition.hpp"

#include <algorithm>
#include <cmath>

#include "base/numbers.hpp"
#include "training/search/clustering.hpp"

namespace onegin::training {
namespace {

constexpr std::size_t most_symbol_features = 8;
constexpr std::size_t cuts_per_group = 4;

std::size_t symbols_of(const ColumnProfile& column) {
  return static_cast<std::size_t>(std::max(column.most.value, 0.0)) + 1;
}

std::size_t feature_count(const ColumnProfile& column) {
  return column.symbolic() ? std::min(symbols_of(column), most_symbol_features) : 1;
}

/// Symbols are the corners of a simplex or, when there are too many for that, random points.
void write_symbols(const Sequences& data, std::size_t column, const ColumnProfile& profile,
                   Matrix& features, std::size_t first) {
  Matrix codes = Matrix::filled(symbols_of(profile), feature_count(profile), 0);
  Random random(column);
  for (std::size_t symbol = 0; symbol < codes.rows(); ++symbol) {
    if (codes.rows() == codes.columns()) {
      codes(symbol, symbol) = 1;
    } else {
      for (double& code : codes.row(symbol)) code = random.uniform();
    }
  }
  for (std::size_t row = 0; row < data.rows(); ++row) {
    const double value = data.value(row, column);
    if (std::isnan(value)) continue;
    const std::span<const double> code = codes.row(static_cast<std::size_t>(value));
    std::copy(code.begin(), code.end(), &features(row, first));
  }
}

/// Wild values are drawn in, so that they do not take a group each.
void write_numbers(const Sequences& data, std::size_t column, const ColumnProfile& profile,
                   Matrix& features, std::size_t feature) {
  const bool flat = profile.low == profile.high;
  const double width = flat ? profile.most.value - profile.least.value : profile.high - profile.low;
  if (!(width > 0)) return;
  const double centre = profile.low / 2 + profile.high / 2;
  for (std::size_t row = 0; row < data.rows(); ++row) {
    const double value = data.value(row, column);
    if (!std::isnan(value))
      features(row, feature) = 3 * std::clamp((value - centre) / width, -1., 1.);
  }
}

void fold_about_mean(Matrix& points) {
  for (std::size_t feature = 0; feature < points.columns(); ++feature) {
    double mean = 0;
    for (std::size_t row = 0; row < points.rows(); ++row) mean += points(row, feature);
    mean /= static_cast<double>(points.rows());
    for (std::size_t row = 0; row < points.rows(); ++row) {
      points(row, feature) = std::abs(points(row, feature) - mean);
    }
  }
}

Matrix moving_means(const Matrix& points, std::size_t window) {
  const std::size_t rows = points.rows();
  Matrix totals = Matrix::filled(rows + 1, points.columns(), 0);
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t feature = 0; feature < points.columns(); ++feature) {
      totals(row + 1, feature) = totals(row, feature) + points(row, feature);
    }
  }
  Matrix means = Matrix::unset(rows, points.columns());
  window = std::min(window, rows);
  const double scale = 1 / static_cast<double>(window);
  for (std::size_t row = 0; row < rows; ++row) {
    const std::size_t first = std::min(row - std::min(row, window / 2), rows - window);
    for (std::size_t feature = 0; feature < points.columns(); ++feature) {
      means(row, feature) = scale * (totals(first + window, feature) - totals(first, feature));
    }
  }
  return means;
}

/// So that different columns decide in different draws.
void stretch_at_random(Matrix& points, Random& random) {
  for (std::size_t feature = 0; feature < points.columns(); ++feature) {
    const double factor = std::exp(random.normal());
    for (std::size_t row = 0; row < points.rows(); ++row) points(row, feature) *= factor;
  }
}

/// Each cut gets odds of its own, by which each of its rows draws a group.
void deal(std::vector<State>& cuts, std::size_t groups, Random& random) {
  Matrix odds = Matrix::unset(groups * cuts_per_group, groups);
  for (double& odd : odds.values()) odd = std::exp(2 * random.normal());
  for (State& cut : cuts)
    cut = static_cast<State>(random.choose(odds.row(cut), sum(odds.row(cut))));
}

}  // namespace

Partitioner::Partitioner(const Sequences& data, std::span<const ColumnProfile> columns) {
  std::size_t features = 0;
  for (const ColumnProfile& column : columns) features += feature_count(column);
  features_ = Matrix::filled(data.rows(), features, 0);
  std::size_t first = 0;
  for (std::size_t column = 0; column < columns.size(); ++column) {
    const ColumnProfile& profile = columns[column];
    (profile.symbolic() ? write_symbols : write_numbers)(data, column, profile, features_, first);
    first += feature_count(profile);
  }
  for (std::size_t sequence = 0; sequence < data.count(); ++sequence) {
    const std::size_t length = data.offsets()[sequence + 1] - data.offsets()[sequence];
    for (std::size_t step = 0; step < length; ++step) {
      positions_.push_back(static_cast<double>(step) / static_cast<double>(length));
    }
  }
}

Matrix Partitioner::points(std::span<const std::size_t> rows, View view) const {
  Matrix points = Matrix::unset(rows.size(), view == View::position ? 1 : features_.columns());
  for (std::size_t index = 0; index < rows.size(); ++index) {
    std::size_t row = rows[index];
    if (view == View::previous && row > 0) --row;
    if (view == View::next && row + 1 < features_.rows()) ++row;
    for (std::size_t feature = 0; feature < points.columns(); ++feature) {
      points(index, feature) = view == View::position ? positions_[row] : features_(row, feature);
    }
  }
  if (view == View::spread) fold_about_mean(points);
  return points;
}

std::vector<State> Partitioner::divide(std::span<const std::size_t> rows, std::size_t groups,
                                       const Recipe& recipe, Random& random) const {
  if (rows.empty()) return {};
  Matrix seen = points(rows, recipe.view);
  if (recipe.window > 1) seen = moving_means(seen, recipe.window);
  if (!recipe.careful && seen.columns() > 1) stretch_at_random(seen, random);
  const std::size_t cuts = recipe.scrambled ? groups * cuts_per_group : groups;
  const Matrix centres = (recipe.careful ? k_means : random_centres)(seen, cuts, random);
  std::vector<State> assignment = nearest_centres(seen, centres);
  if (recipe.scrambled) deal(assignment, groups, random);
  return assignment;
}

}  // namespace onegin::training
