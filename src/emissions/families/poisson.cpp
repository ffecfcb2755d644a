#include <cmath>

#include "base/special.hpp"
#include "base/variates.hpp"
#include "emissions/conjugate/conjugates.hpp"
#include "emissions/families/columnwise.hpp"
#include "emissions/lone_row.hpp"

namespace onegin {
namespace {

class Poisson final : public Columnwise, public LoneRowEmissions {
 public:
  explicit Poisson(Description description)
      : Columnwise(std::move(description), {{"rates", Domain::non_negative}}) {
    prepare(kernels::Density::poisson, [](const Cell& cell) {
      return kernels::Coefficients{cell[0], std::log(cell[0])};
    });
  }

  double log_prior(const Estimation& estimation) const override {
    return log_rate_prior(parameter(0), estimation);
  }

  /// For one count that is too small for the terms of the textbook formula to cancel.
  bool lone_log_likelihoods(std::span<const double> row, double* out) const override {
    constexpr double largest = 255;
    const double count = row[0];
    if (row.size() > 1 || !(count >= 0 && count <= largest) || count != std::floor(count))
      return false;
    const double log_factorial = log_gamma(count + 1);
    const kernels::Densities all = densities();
    for (std::size_t state = 0; state < all.states; ++state) {
      const double rate = all.coefficients[state][0];
      const double log_rate = all.coefficients[state][1];
      out[state * lanes] = (count == 0 ? 0 : count * log_rate) - (rate + log_factorial);
    }
    return true;
  }

 private:
  Cell estimate(const Cell& /*cell*/, const Evidence& evidence) const override {
    return {(evidence.sums[1] + prior(evidence.priors, "events", 0)[evidence.index]) /
            (evidence.sums[0] + prior(evidence.priors, "exposure", 0)[evidence.index])};
  }

  double draw(const Cell& cell, Random& random) const override {
    return poisson_variate(cell[0], random);
  }

  double cell_cdf(const Cell& cell, double value) const override {
    return 1 - gamma_cdf(value + 1, cell[0]);
  }

  Moments cell_moments(const Cell& cell) const override { return {cell[0], cell[0]}; }
};

std::vector<Parameter> blank_poisson(const Outline& outline) {
  return {outline.table("rates", [](const ColumnSummary& column) { return column.typical(); })};
}

}  // namespace

extern const Family poisson_family{"poisson", construct<Poisson>, blank_poisson, count_support,
                                   poisson_conjugate};

EmissionsPtr poisson(const Matrix& rates) {
  return construct<Poisson>({"poisson", {to_parameter("rates", rates)}});
}

}  // namespace onegin
