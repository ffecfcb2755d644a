#include <cmath>

#include "base/special.hpp"
#include "base/variates.hpp"
#include "emissions/conjugate/conjugates.hpp"
#include "emissions/families/columnwise.hpp"

namespace onegin {
namespace {

class Poisson final : public Columnwise {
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
