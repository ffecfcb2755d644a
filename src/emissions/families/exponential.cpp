#include <algorithm>
#include <cmath>

#include "emissions/conjugate/conjugates.hpp"
#include "emissions/families/columnwise.hpp"

namespace onegin {
namespace {

class Exponential final : public Columnwise {
 public:
  explicit Exponential(Description description)
      : Columnwise(std::move(description), {{"rates", Domain::positive}}) {
    prepare(kernels::Density::exponential, [](const Cell& cell) {
      return kernels::Coefficients{cell[0], std::log(cell[0])};
    });
  }

  double log_prior(const Estimation& estimation) const override {
    return log_rate_prior(parameter(0), estimation);
  }

 private:
  Cell estimate(const Cell& cell, const Evidence& evidence) const override {
    const double mean = (evidence.sums[1] + prior(evidence.priors, "exposure", 0)[evidence.index]) /
                        (evidence.sums[0] + prior(evidence.priors, "events", 0)[evidence.index]);
    const double rate = 1 / std::max(mean, std::sqrt(evidence.variance_floor));
    return std::isnormal(rate) ? Cell{rate} : cell;
  }

  double draw(const Cell& cell, Random& random) const override {
    return -std::log1p(-random.uniform()) / cell[0];
  }

  double cell_cdf(const Cell& cell, double value) const override {
    return -std::expm1(-cell[0] * value);
  }

  Moments cell_moments(const Cell& cell) const override {
    return {1 / cell[0], 1 / (cell[0] * cell[0])};
  }
};

std::vector<Parameter> blank_exponential(const Outline& outline) {
  return {outline.table("rates", [](const ColumnSummary& column) { return 1 / column.typical(); })};
}

}  // namespace

extern const Family exponential_family{"exponential", construct<Exponential>, blank_exponential,
                                       non_negative_support, exponential_conjugate};

}  // namespace onegin
