#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "base/linear_algebra.hpp"
#include "base/numbers.hpp"
#include "base/scratch.hpp"
#include "base/special.hpp"
#include "emissions/conjugate/conjugates.hpp"
#include "emissions/families/incomplete_rows.hpp"
#include "emissions/families/normal_blocks.hpp"
#include "emissions/lone_row.hpp"
#include "emissions/registry.hpp"
#include "emissions/slots.hpp"
#include "kernels/gaussian.hpp"
#include "kernels/moments.hpp"
#include "onegin/random.hpp"

namespace onegin {
namespace {

Description conform_gaussian(Description description) {
  const Slot means{"means", Domain::real};
  const Parameter* covariances = find_parameter(description, "covariances");
  if (covariances == nullptr) {
    const Parameter* variances = find_parameter(description, "variances");
    const bool spherical = variances != nullptr && variances->shape.size() == 1;
    return conform(std::move(description),
                   {means, {"variances", Domain::positive, spherical ? "K" : "KD"}});
  }
  const bool single = covariances->shape.size() == 2;
  description = conform(std::move(description),
                        {means, {"covariances", Domain::covariance, single ? "DD" : "GDD"}});
  if (single) return description;
  const std::size_t states = description.parameters[0].shape[0];
  const std::size_t groups = description.parameters[1].shape[0];
  if (states % groups != 0) {
    fail("there are {} covariances for {} states; give one for each, or one for all", groups,
         states);
  }
  description.parameters[1].per_state = groups == states;
  return description;
}

class Gaussian final : public Emissions, public LoneRowEmissions {
 public:
  explicit Gaussian(Description description)
      : description_(conform_gaussian(std::move(description))),
        blocks_(description_),
        factors_(description_.parameters[1].values),
        whiteners_(blocks_.count * blocks_.area),
        peaks_(blocks_.count) {
    for (std::size_t group = 0; group < blocks_.groups; ++group) prepare(group);
  }

  std::size_t states() const override { return blocks_.states; }
  std::size_t columns() const override { return blocks_.columns; }
  Description describe() const override { return description_; }

  bool log_likelihoods(const Tiles& rows, double* out) const override {
    const kernels::Normals normals{states(), mean(0), whiteners_.data(), peaks_.data()};
    if (blocks_.width == 1) {
      kernels::diagonal_gaussian(rows, normals, out);
      return true;
    }
    if (!rows.missing) {
      kernels::full_gaussian(rows, normals, out);
      return true;
    }
    const IncompleteRows incomplete(rows, states());
    if (!incomplete.has_all_rows()) kernels::full_gaussian(rows, normals, out);
    for (std::size_t state = 0; state < states(); ++state) {
      incomplete.log_likelihoods(state, normal(state), out);
    }
    return true;
  }

  bool lone_log_likelihoods(std::span<const double> row, double* out) const override {
    const auto finite = [](double value) { return std::isfinite(value); };
    if (blocks_.width > 1 || !std::all_of(row.begin(), row.end(), finite)) return false;
    const double* means = mean(0);
    for (std::size_t state = 0, cell = 0; state < states(); ++state) {
      double total = 0;
      for (const double value : row) {
        const double z = (value - means[cell]) * whiteners_[cell];
        total += peaks_[cell++] - z * z / 2;
      }
      out[state * lanes] = total;
    }
    return true;
  }

  std::vector<Section> statistics_layout() const override {
    return {{blocks_.count, blocks_.width}};
  }

  void accumulate(const Tiles& rows, const double* weights,
                  std::span<double> statistics) const override {
    if (blocks_.width == 1) {
      kernels::column_moments(rows, {weights, states()}, mean(0), statistics.data());
    } else if (!rows.missing) {
      kernels::joint_moments(rows, {weights, states()}, mean(0), statistics.data());
    } else {
      const IncompleteRows incomplete(rows, states());
      incomplete.accumulate_others(weights, mean(0), statistics.data());
      for (std::size_t state = 0; state < states(); ++state) {
        incomplete.accumulate(state, normal(state), weights,
                              &statistics[state * blocks_.record_size()]);
      }
    }
  }

  EmissionsPtr reestimate(std::span<const double> statistics,
                          const Estimation& estimation) const override {
    return construct<Gaussian>(estimate_normal(description_, statistics, estimation));
  }

  double log_prior(const Estimation& estimation) const override {
    return log_normal_prior(description_, estimation);
  }

  void sample(std::size_t state, Random& random, std::span<double> row) const override {
    const std::size_t width = blocks_.width;
    const Scratch noise(width);
    for (std::size_t column = 0; column < columns(); ++column) {
      const std::size_t within = column % width;
      const double* factor = &factors_[group_of(state, column) * blocks_.area + within * width];
      noise[within] = random.normal();
      row[column] =
          mean(state)[column] + std::inner_product(factor, factor + within + 1, noise.data(), 0.0);
    }
  }

  double cdf(std::size_t state, std::size_t column, double value) const override {
    const Moments own = moments(state, column);
    return normal_cdf((value - own.mean) / std::sqrt(own.variance));
  }

  Moments moments(std::size_t state, std::size_t column) const override {
    const std::size_t diagonal = column % blocks_.width * (blocks_.width + 1);
    const std::vector<double>& covariances = description_.parameters[1].values;
    return {mean(state)[column], covariances[group_of(state, column) * blocks_.area + diagonal]};
  }

 private:
  const double* mean(std::size_t state) const {
    return &description_.parameters[0].values[state * columns()];
  }

  std::size_t group_of(std::size_t state, std::size_t column) const {
    return (state * columns() + column) / blocks_.width / blocks_.share;
  }

  kernels::Normal normal(std::size_t state) const {
    return {mean(state), &whiteners_[state * blocks_.area], peaks_[state]};
  }

  void prepare(std::size_t group) {
    const std::size_t width = blocks_.width;
    double* factor = &factors_[group * blocks_.area];
    if (!cholesky(width, factor)) {
      fail("covariances[{}] is not positive definite", group);
    }
    const std::size_t first = group * blocks_.share;
    double* whitener = &whiteners_[first * blocks_.area];
    invert_lower(width, factor, whitener);
    for (std::size_t copy = 1; copy < blocks_.share; ++copy) {
      std::copy_n(whitener, blocks_.area, whitener + copy * blocks_.area);
    }
    std::fill_n(&peaks_[first], blocks_.share,
                -(static_cast<double>(width) * log_two_pi + log_determinant(width, factor)) / 2);
  }

  Description description_;
  NormalBlocks blocks_;
  std::vector<double> factors_;    ///< Of each group.
  std::vector<double> whiteners_;  ///< Of each block.
  std::vector<double> peaks_;      ///< Of each block.
};

std::vector<Parameter> blank_gaussian(const Outline& outline) {
  const Parameter means =
      outline.table("means", [](const ColumnSummary& column) { return column.mean; });
  const Parameter variances =
      outline.table("variances", [](const ColumnSummary& column) { return column.variance; });
  const std::size_t columns = outline.columns.size();
  const Covariance kind = outline.shape.covariance;
  if (kind == Covariance::diagonal) return {means, variances};
  if (kind == Covariance::spherical) {
    const double average = sum(variances.values) / static_cast<double>(variances.values.size());
    return {means, {"variances", {outline.states}, std::vector(outline.states, average)}};
  }
  constexpr std::size_t most_columns = 4096;
  if (columns > most_columns) {
    fail("a covariance matrix is fitted to at most {} columns, not {}; choose diagonal covariance",
         most_columns, columns);
  }
  const std::size_t groups = kind == Covariance::tied ? 1 : outline.states;
  Parameter covariances{
      "covariances", {columns, columns}, std::vector(groups * columns * columns, 0.0)};
  if (kind == Covariance::full) covariances.shape = {groups, columns, columns};
  for (std::size_t row = 0; row < groups * columns; ++row) {
    covariances.values[row * columns + row % columns] = variances.values[row];
  }
  return {means, covariances};
}

}  // namespace

extern const Family gaussian_family{
    "gaussian", construct<Gaussian>, blank_gaussian, {}, normal_conjugate};

EmissionsPtr gaussian(const Matrix& means, const Matrix& variances) {
  return construct<Gaussian>(
      {"gaussian", {to_parameter("means", means), to_parameter("variances", variances)}});
}

EmissionsPtr multivariate_gaussian(const Matrix& means, const std::vector<Matrix>& covariances) {
  const std::size_t columns = means.columns();
  Parameter stacked{"covariances", {covariances.size(), columns, columns}};
  if (covariances.size() == 1 && means.rows() != 1) stacked.shape = {columns, columns};
  for (const Matrix& matrix : covariances) {
    if (matrix.rows() != columns || matrix.columns() != columns) {
      fail("a covariance is {} x {}, but the means have {} columns", matrix.rows(),
           matrix.columns(), columns);
    }
    stacked.values.insert(stacked.values.end(), matrix.values().begin(), matrix.values().end());
  }
  return construct<Gaussian>({"gaussian", {to_parameter("means", means), stacked}});
}

}  // namespace onegin
