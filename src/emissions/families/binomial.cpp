#include <algorithm>
#include <cmath>

#include "base/numbers.hpp"
#include "base/special.hpp"
#include "base/variates.hpp"
#include "emissions/conjugate/conjugates.hpp"
#include "emissions/families/columnwise.hpp"

namespace onegin {
namespace {

/// What the Bernoulli and the binomial share. The sums are of the successes and of the failures.
class Trials : public Columnwise {
 public:
  double log_prior(const Estimation& estimation) const final {
    const Prior successes = prior(estimation.priors, "successes", 1);
    const Prior failures = prior(estimation.priors, "failures", 1);
    double total = 0;
    for (std::size_t index = 0; index < cells(); ++index) {
      const double probability = cell(index)[0];
      if (probability > 0) total += (successes[index] - 1) * std::log(probability);
      if (probability < 1) total += (failures[index] - 1) * std::log1p(-probability);
    }
    return total;
  }

 protected:
  using Columnwise::Columnwise;

 private:
  double trials(const Cell& cell) const { return has(1) ? cell[1] : 1; }

  Cell estimate(const Cell& cell, const Evidence& evidence) const final {
    const auto mode = [&](double count, const char* name) {
      return std::max(count + (prior(evidence.priors, name, 1)[evidence.index] - 1), 0.0);
    };
    const double successes = mode(evidence.sums[1], "successes");
    const double failures = mode(evidence.sums[2], "failures");
    const double total = successes + failures;
    if (total < least_weight || cell[0] == 0 || cell[0] == 1) return cell;
    // Rounding to 1 would rule failures out for good.
    return {std::min(successes / total, failures > 0 ? 1 - 0x1p-53 : 1), cell[1]};
  }

  double draw(const Cell& cell, Random& random) const final {
    return binomial_variate(trials(cell), cell[0], random);
  }

  double cell_cdf(const Cell& cell, double value) const final {
    return binomial_cdf(trials(cell), cell[0], value);
  }

  Moments cell_moments(const Cell& cell) const final {
    return {trials(cell) * cell[0], trials(cell) * cell[0] * (1 - cell[0])};
  }
};

class Bernoulli final : public Trials {
 public:
  explicit Bernoulli(Description description)
      : Trials(std::move(description), {{"probabilities", Domain::probability}}) {
    prepare(kernels::Density::bernoulli, [](const Cell& cell) {
      return kernels::Coefficients{std::log(cell[0]), std::log1p(-cell[0])};
    });
  }
};

class Binomial final : public Trials {
 public:
  explicit Binomial(Description description)
      : Trials(std::move(description),
               {{"probabilities", Domain::probability}, {"trials", Domain::constant}}) {
    const std::vector<double>& counts = parameter(1).values;
    restrict_support(trials_support(counts[argmax(counts)]));
    prepare(kernels::Density::binomial, [](const Cell& cell) {
      const double successes = cell[1] * cell[0];
      const double failures = cell[1] * (1 - cell[0]);
      return kernels::Coefficients{
          cell[1], successes, failures, std::log(successes), std::log(failures), log_peak(cell[1])};
    });
  }
};

double blank_trials(const ColumnSummary& column) { return std::max(column.most, 1.0); }

std::vector<Parameter> blank_bernoulli(const Outline& outline) {
  return {outline.table("probabilities", [](const ColumnSummary& column) {
    return std::clamp(column.mean / blank_trials(column), 1e-6, 1 - 1e-6);
  })};
}

std::vector<Parameter> blank_binomial(const Outline& outline) {
  return {blank_bernoulli(outline)[0], outline.table("trials", blank_trials)};
}

}  // namespace

extern const Family bernoulli_family{
    "bernoulli", construct<Bernoulli>, blank_bernoulli, {"0 or 1", 0, 1, true}, binomial_conjugate};
extern const Family binomial_family{"binomial", construct<Binomial>, blank_binomial, count_support,
                                    binomial_conjugate};

}  // namespace onegin
