#include <algorithm>
#include <cmath>

#include "base/numbers.hpp"
#include "base/special.hpp"
#include "base/variates.hpp"
#include "emissions/conjugate/conjugates.hpp"
#include "emissions/estimation.hpp"
#include "emissions/registry.hpp"
#include "emissions/slots.hpp"
#include "kernels/densities.hpp"
#include "kernels/multinomial.hpp"

namespace onegin {
namespace {

class Multinomial final : public Emissions {
 public:
  explicit Multinomial(Description description)
      : description_(conform(std::move(description), {{"probabilities", Domain::distribution},
                                                      {"trials", Domain::constant, "K", true}})) {
    for (const double probability : table().values) logs_.push_back(std::log(probability));
  }

  std::size_t states() const override { return table().shape[0]; }
  std::size_t columns() const override { return table().shape[1]; }
  Description describe() const override { return description_; }

  std::string objection(std::size_t /*column*/, double value) const override {
    return count_support.objection(value);
  }

  bool log_likelihoods(const Tiles& rows, double* out) const override {
    if (!kernels::all_within(rows, 0, count_support.most, true)) return false;
    kernels::multinomial(rows, model(), out);
    return true;
  }

  std::vector<Section> statistics_layout() const override { return {{logs_.size()}}; }

  void accumulate(const Tiles& rows, const double* weights,
                  std::span<double> statistics) const override {
    kernels::multinomial_counts(rows, model(), weights, statistics.data());
  }

  EmissionsPtr reestimate(std::span<const double> statistics,
                          const Estimation& estimation) const override {
    Description next = description_;
    estimate_distributions(statistics, estimation, next.parameters[0]);
    return construct<Multinomial>(std::move(next));
  }

  double log_prior(const Estimation& estimation) const override {
    return log_dirichlet_prior(table(), estimation);
  }

  void sample(std::size_t state, Random& random, std::span<double> row) const override {
    // Sums from the end make the last possible column's share exactly 1.
    const double* probabilities = &table().values[state * columns()];
    std::partial_sum(std::reverse_iterator(probabilities + columns()),
                     std::reverse_iterator(probabilities), row.rbegin());
    double left = trials(state);
    for (std::size_t column = 0; column < columns(); ++column) {
      row[column] =
          left > 0 ? binomial_variate(left, probabilities[column] / row[column], random) : 0;
      left -= row[column];
    }
  }

  double cdf(std::size_t state, std::size_t column, double value) const override {
    return binomial_cdf(trials(state), table().values[state * columns() + column],
                        std::floor(value));
  }

  Moments moments(std::size_t state, std::size_t column) const override {
    const double probability = table().values[state * columns() + column];
    return {trials(state) * probability, trials(state) * probability * (1 - probability)};
  }

 private:
  const Parameter& table() const { return description_.parameters[0]; }
  kernels::Multinomials model() const { return {states(), table().values.data(), logs_.data()}; }

  double trials(std::size_t state) const {
    return description_.parameters.size() > 1 ? description_.parameters[1].values[state] : 1;
  }

  Description description_;
  std::vector<double> logs_;
};

std::vector<Parameter> blank_multinomial(const Outline& outline) {
  Parameter table =
      outline.table("probabilities", [](const ColumnSummary& column) { return column.typical(); });
  const std::size_t columns = outline.columns.size();
  for (std::size_t state = 0; state < outline.states; ++state) {
    const auto row = std::span(table.values).subspan(state * columns, columns);
    const double total = sum(row);
    for (double& value : row) value /= total;
  }
  double trials = 0;
  for (const ColumnSummary& column : outline.columns) trials += column.mean;
  return {table, {"trials", {outline.states}, std::vector(outline.states, std::round(trials))}};
}

}  // namespace

extern const Family multinomial_family{"multinomial", construct<Multinomial>, blank_multinomial,
                                       count_support, multinomial_conjugate};

}  // namespace onegin
