#include <algorithm>
#include <array>
#include <cmath>

#include "base/numbers.hpp"
#include "base/special.hpp"
#include "base/variates.hpp"
#include "emissions/families/columnwise.hpp"

namespace onegin {
namespace {

double log_probability_of_zero(double rate, double zeros) {
  return log_sum_exp(std::array{std::log(zeros), std::log1p(-zeros) - rate});
}

class ZeroInflatedPoisson final : public Columnwise {
 public:
  explicit ZeroInflatedPoisson(Description description)
      : Columnwise(std::move(description),
                   {{"rates", Domain::non_negative}, {"zeros", Domain::probability}}) {
    prepare(kernels::Density::zero_inflated_poisson, [](const Cell& cell) {
      return kernels::Coefficients{cell[0], std::log(cell[0]), std::log1p(-cell[1]),
                                   log_probability_of_zero(cell[0], cell[1])};
    });
  }

 private:
  Cell estimate(const Cell& cell, const Evidence& evidence) const override {
    const double weight = evidence.sums[0];
    const double events = evidence.sums[1];
    const double positive = evidence.sums[2];
    if (positive < least_weight) return {0, evidence.frozen[0] ? 1 : cell[1]};
    if (evidence.frozen[1]) {
      // A step of EM, in which each zero is shared between its two causes.
      const double drawn =
          std::exp(std::log1p(-cell[1]) - cell[0] - log_probability_of_zero(cell[0], cell[1]));
      return {events / (positive + (weight - positive) * drawn)};
    }
    // The positive counts alone fix the rate, and the zeros then make up what it leaves.
    const auto excess = [&](double rate) { return events / positive + rate / std::expm1(-rate); };
    const double rate =
        evidence.frozen[0] ? cell[0] : find_crossing(excess, 1e-12, events / positive);
    const double zeros = 1 + positive / weight / std::expm1(-rate);
    return zeros > 0 && zeros <= 1 ? Cell{rate, zeros} : Cell{events / weight, 0};
  }

  double draw(const Cell& cell, Random& random) const override {
    return random.uniform() < cell[1] ? 0 : poisson_variate(cell[0], random);
  }

  double cell_cdf(const Cell& cell, double value) const override {
    return 1 - (1 - cell[1]) * gamma_cdf(value + 1, cell[0]);
  }

  Moments cell_moments(const Cell& cell) const override {
    const double mean = (1 - cell[1]) * cell[0];
    return {mean, mean * (1 + cell[1] * cell[0])};
  }
};

double blank_zeros(const ColumnSummary& column) { return std::max(column.zeros / 2, 1e-3); }

std::vector<Parameter> blank_zero_inflated_poisson(const Outline& outline) {
  return {outline.table("rates",
                        [](const ColumnSummary& column) {
                          return column.typical() / (1 - blank_zeros(column));
                        }),
          outline.table("zeros", blank_zeros)};
}

}  // namespace

extern const Family zero_inflated_poisson_family{"zero-inflated-poisson",
                                                 construct<ZeroInflatedPoisson>,
                                                 blank_zero_inflated_poisson, count_support};

}  // namespace onegin
