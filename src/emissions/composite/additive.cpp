#include "emissions/composite/additive.hpp"

#include <algorithm>
#include <numeric>

#include "base/fail.hpp"
#include "base/linear_algebra.hpp"
#include "base/moments.hpp"
#include "emissions/composite/combinations.hpp"
#include "emissions/estimation.hpp"
#include "emissions/registry.hpp"
#include "emissions/slots.hpp"
#include "onegin/structure.hpp"

namespace onegin {
namespace {

bool wholly_frozen(const Estimation& estimation, const Parameter& parameter) {
  const Frozen frozen(estimation, parameter);
  for (std::size_t index = 1; index < parameter.values.size(); ++index) {
    if (frozen[index] != frozen[0]) fail("{} can be frozen only as a whole", parameter.name);
  }
  return frozen[0];
}

/// Solves the normal equations in the first `effects` rows of `products` for each later column. A
/// ridge keeps an effect that the data say nothing about where it is.
Matrix least_squares(const Matrix& products, std::size_t effects, double weight) {
  Matrix factor = Matrix::unset(effects, effects);
  for (std::size_t row = 0; row < effects; ++row) {
    std::copy_n(products.row(row).begin(), effects, factor.row(row).begin());
    factor(row, row) += 1e-11 * weight;
  }
  Matrix changes = Matrix::filled(products.rows() - effects, effects, 0);
  if (!cholesky(effects, factor.values().data())) return changes;
  for (std::size_t column = 0; column < changes.rows(); ++column) {
    std::copy_n(products.row(effects + column).begin(), effects, changes.row(column).begin());
    solve_cholesky(effects, factor.values().data(), changes.row(column).data());
  }
  return changes;
}

/// What is left of the products of the columns once the `changes` are made.
std::vector<double> remaining_scatter(const Matrix& products, const Matrix& changes) {
  const std::size_t effects = changes.columns();
  std::vector<double> scatter;
  for (std::size_t row = 0; row < changes.rows(); ++row) {
    for (std::size_t column = 0; column < changes.rows(); ++column) {
      const auto [low, high] = std::minmax(row, column);
      scatter.push_back(products(effects + low, effects + high));
      for (std::size_t effect = 0; effect < effects; ++effect) {
        scatter.back() -= changes(low, effect) * products(effect, effects + high);
      }
    }
  }
  return scatter;
}

void estimate_covariance(std::vector<double> scatter, double weight, const Estimation& estimation,
                         Parameter& covariance) {
  const std::size_t columns = covariance.shape[0];
  for (double& value : scatter) value /= weight;
  std::vector<double> floors;
  for (std::size_t column = 0; column < columns; ++column) {
    floors.push_back(variance_floor(estimation, column, columns));
  }
  if (*std::min_element(floors.begin(), floors.end()) > 0)
    raise_eigenvalues(floors, scatter.data());
  if (std::vector<double> factor = scatter; cholesky(columns, factor.data())) {
    covariance.values = std::move(scatter);
  }
}

}  // namespace

Additive::Additive(Description description)
    : description_(conform(std::move(description), {{"sizes", Domain::constant, "M"},
                                                    {"baseline", Domain::real, "D"},
                                                    {"effects", Domain::real, "ED"},
                                                    {"covariances", Domain::covariance, "DD"}})),
      sizes_(description_.parameters[0].values.begin(), description_.parameters[0].values.end()),
      states_(count_combinations(sizes_)) {
  const std::size_t needed = std::accumulate(sizes_.begin(), sizes_.end(), 0UL) - sizes_.size();
  if (states_ == 0 || needed != count_effects()) {
    fail("effects has {} rows, but needs one for each state of each chain but its first",
         count_effects());
  }
  const Matrix shared(columns(), columns(), covariance());
  noise_ = multivariate_gaussian(Matrix::filled(1, columns(), 0), {shared});
  if (states_ > max_states) return;
  Matrix means = Matrix::unset(states_, columns());
  for (std::size_t state = 0; state < states_; ++state) {
    const std::vector<double> own = mean(state);
    std::copy(own.begin(), own.end(), means.row(state).begin());
  }
  combined_ = multivariate_gaussian(means, {shared});
}

std::vector<std::size_t> Additive::present(std::size_t state) const {
  const std::vector<std::size_t> states = split_combination(sizes_, state);
  std::vector<std::size_t> found;
  for (std::size_t chain = 0, first = 0; chain < sizes_.size(); first += sizes_[chain++] - 1) {
    if (states[chain] > 0) found.push_back(first + states[chain] - 1);
  }
  return found;
}

std::vector<double> Additive::mean(std::size_t state) const {
  std::vector<double> total = baseline();
  for (const std::size_t effect : present(state)) {
    for (std::size_t column = 0; column < total.size(); ++column) {
      total[column] += effects()[effect * total.size() + column];
    }
  }
  return total;
}

const Emissions& Additive::combined() const {
  if (combined_ == nullptr) fail("{} states are too many to evaluate one by one", states_);
  return *combined_;
}

bool Additive::log_likelihoods(const Tiles& rows, double* out) const {
  return combined().log_likelihoods(rows, out);
}

std::vector<Section> Additive::statistics_layout() const { return {{states_, columns()}}; }

void Additive::accumulate(const Tiles& rows, const double* weights,
                          std::span<double> statistics) const {
  combined().accumulate(rows, weights, statistics);
}

EmissionsPtr Additive::reestimate(std::span<const double> statistics,
                                  const Estimation& estimation) const {
  const std::size_t effects = count_effects();
  const std::size_t size = effects + columns();
  std::vector<double> total(Section{1, size}.size());
  std::vector<double> one(total.size());
  for (std::size_t state = 0; state < states_; ++state) {
    const double* record = &statistics[state * Section{1, columns()}.size()];
    const std::vector<double> expected = mean(state);
    one[0] = record[0];
    std::fill_n(&one[1], effects, 0);
    for (const std::size_t effect : present(state)) one[1 + effect] = 1;
    for (std::size_t column = 0; column < columns(); ++column) {
      one[1 + effects + column] = record[1 + column] - expected[column];
      std::copy_n(record + 1 + columns() * (column + 1), columns(),
                  &one[1 + size * (1 + effects + column) + effects]);
    }
    merge_moments(size, one.data(), total.data());
  }
  return regress(total, estimation);
}

EmissionsPtr Additive::regress(std::span<const double> record, const Estimation& estimation) const {
  Description next = description_;
  const double weight = record[0];
  if (weight < least_weight) return construct<Additive>(next);
  const std::size_t effects = count_effects();
  const std::size_t size = effects + columns();
  const std::span<const double> means = record.subspan(1, size);
  const bool free_baseline = !wholly_frozen(estimation, next.parameters[1]);
  Matrix products(size, size, record.subspan(1 + size));
  for (std::size_t index = 0; index < size * size && !free_baseline; ++index) {
    products.values()[index] += weight * means[index / size] * means[index % size];
  }
  const Matrix changes = wholly_frozen(estimation, next.parameters[2])
                             ? Matrix::filled(columns(), effects, 0)
                             : least_squares(products, effects, weight);
  for (std::size_t column = 0; column < columns(); ++column) {
    double unexplained = means[effects + column];
    for (std::size_t effect = 0; effect < effects; ++effect) {
      next.parameters[2].values[effect * columns() + column] += changes(column, effect);
      unexplained -= means[effect] * changes(column, effect);
    }
    if (free_baseline) next.parameters[1].values[column] += unexplained;
  }
  if (!wholly_frozen(estimation, next.parameters[3])) {
    estimate_covariance(remaining_scatter(products, changes), weight, estimation,
                        next.parameters[3]);
  }
  return construct<Additive>(next);
}

void Additive::sample(std::size_t state, Random& random, std::span<double> row) const {
  noise_->sample(0, random, row);
  const std::vector<double> centre = mean(state);
  for (std::size_t column = 0; column < row.size(); ++column) row[column] += centre[column];
}

double Additive::cdf(std::size_t state, std::size_t column, double value) const {
  return noise_->cdf(0, column, value - mean(state)[column]);
}

Moments Additive::moments(std::size_t state, std::size_t column) const {
  return {mean(state)[column], noise_->moments(0, column).variance};
}

extern const Family additive_family{"additive", construct<Additive>};

EmissionsPtr additive_gaussian(const std::vector<Matrix>& contributions, const Matrix& covariance) {
  const std::size_t columns = covariance.columns();
  Parameter sizes{"sizes", {contributions.size()}};
  Parameter baseline{"baseline", {columns}, std::vector<double>(columns)};
  Parameter effects{"effects", {0, columns}};
  for (const Matrix& table : contributions) {
    if (table.rows() == 0 || table.columns() != columns) {
      fail("the contributions of chain {} are {} x {}, but the covariance has {} columns",
           sizes.values.size(), table.rows(), table.columns(), columns);
    }
    sizes.values.push_back(static_cast<double>(table.rows()));
    effects.shape[0] += table.rows() - 1;
    for (std::size_t column = 0; column < columns; ++column)
      baseline.values[column] += table(0, column);
    for (std::size_t index = columns; index < table.values().size(); ++index) {
      effects.values.push_back(table.values()[index] - table(0, index % columns));
    }
  }
  return construct<Additive>(
      {"additive", {sizes, baseline, effects, to_parameter("covariances", covariance)}});
}

}  // namespace onegin
