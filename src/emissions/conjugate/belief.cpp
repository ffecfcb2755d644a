#include "emissions/conjugate/belief.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "base/scratch.hpp"
#include "base/special.hpp"
#include "emissions/composite/composite.hpp"
#include "emissions/estimation.hpp"
#include "kernels/mixture.hpp"

namespace onegin {
namespace {

class Discounted final : public Composite {
 public:
  Discounted(EmissionsPtr proper, Discount discount)
      : Composite({}, std::move(proper)), discount_(std::move(discount)) {}

  std::size_t states() const override { return inner().states(); }
  Description describe() const override { return inner().describe(); }

  bool log_likelihoods(const Tiles& rows, double* out) const override {
    if (!inner().log_likelihoods(rows, out)) return false;
    const std::size_t runs = columns() / discount_.width;
    const Scratch due(rows.count * lanes);
    for (std::size_t run = 0; run < runs; ++run) {
      count_due(rows.slice(run * discount_.width, discount_.width), due.span());
      for (std::size_t state = 0; state < states(); ++state) {
        kernels::add_to_state(due.span(), discount_.amounts[state * runs + run], state, states(),
                              out);
      }
    }
    return true;
  }

  void accumulate(const Tiles& rows, const double* weights,
                  std::span<double> statistics) const override {
    inner().accumulate(rows, weights, statistics);
  }

  EmissionsPtr reestimate(std::span<const double> statistics,
                          const Estimation& estimation) const override {
    return inner().reestimate(statistics, estimation);
  }

  void sample(std::size_t state, Random& random, std::span<double> row) const override {
    inner().sample(state, random, row);
  }

 private:
  void count_due(const Tiles& run, std::span<double> due) const {
    const bool always = !discount_.per_count && !run.missing;
    std::fill(due.begin(), due.end(), always ? 1 : 0);
    for (std::size_t column = 0; !always && column < run.columns; ++column) {
      for (std::size_t row = 0; row < due.size(); ++row) {
        const double value = run.at(row / lanes, column)[row % lanes];
        if (!std::isnan(value)) due[row] = discount_.per_count ? due[row] + value : 1;
      }
    }
  }

  Discount discount_;
};

}  // namespace

std::vector<double> read_belief(const Hyperparameters& belief, const std::string& name,
                                std::size_t rows, std::size_t size, Domain domain) {
  const Prior given(belief, name, rows, size, 0, domain);
  if (!given.given()) fail("the prior \"{}\" is missing", name);
  std::vector<double> values(size);
  for (std::size_t index = 0; index < size; ++index) {
    values[index] = given[index];
    if (domain == Domain::positive && values[index] == 0) {
      fail("the prior \"{}\" holds 0; Bayesian training needs it above 0", name);
    }
  }
  return values;
}

double dirichlet_divergence(std::span<const double> belief, std::span<const double> prior) {
  const double total = sum(belief);
  const double expected_log_total = digamma(total);
  double divergence = log_gamma(total) - log_gamma(sum(prior));
  for (std::size_t index = 0; index < belief.size(); ++index) {
    if (belief[index] == prior[index]) continue;
    divergence += log_gamma(prior[index]) - log_gamma(belief[index]) +
                  (belief[index] - prior[index]) * (digamma(belief[index]) - expected_log_total);
  }
  return divergence;
}

double to_geometric_means(std::span<double> concentrations) {
  const double expected_log_total = digamma(sum(concentrations));
  for (double& value : concentrations) value = value > 0 ? digamma(value) : -infinity;
  const double log_total = log_sum_exp(concentrations);
  for (double& value : concentrations) {
    value = value == -infinity
                ? 0
                : std::max(std::exp(value - log_total), std::numeric_limits<double>::min());
  }
  return log_total - expected_log_total;
}

EmissionsPtr discounted(EmissionsPtr proper, Discount discount) {
  return std::make_shared<const Discounted>(std::move(proper), std::move(discount));
}

}  // namespace onegin
