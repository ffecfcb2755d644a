#include "training/uncertainty/uncertainty.hpp"

#include <algorithm>
#include <vector>

#include "base/fail.hpp"
#include "onegin/random.hpp"
#include "training/checks/collapse.hpp"
#include "training/uncertainty/beliefs.hpp"
#include "training/uncertainty/confidence.hpp"
#include "training/uncertainty/gibbs.hpp"
#include "training/uncertainty/intervals.hpp"

namespace onegin::training {
namespace {

constexpr double most_r_hat = 1.05;
constexpr std::size_t least_draws = 4;

std::vector<Margin> credible_margins(const Matrix& draws, double level) {
  std::vector<Margin> margins;
  for (std::size_t index = 0; index < draws.columns(); ++index) {
    margins.push_back(sampled_margin(draws, index, level, Basis::posterior));
  }
  return margins;
}

void add_variational_intervals(Fit& fit, const Specification& specification,
                               const Beliefs& beliefs) {
  const FitOptions& options = specification.options();
  const std::vector<double> typical = specification.space().flatten(fit.model);
  Matrix draws = room_for_draws(static_cast<double>(options.uncertainty.chains) *
                                    static_cast<double>(options.uncertainty.draws),
                                typical.size());
  Random random(options.seed);
  for (std::size_t row = 0; row < draws.rows(); ++row) {
    const std::vector<double> values =
        specification.space().flatten(beliefs.draw(fit.uncertainty.posterior, random));
    std::copy(values.begin(), values.end(), draws.row(row).begin());
  }
  std::vector<Margin> margins = credible_margins(draws, options.uncertainty.level);
  for (std::size_t index = 0; index < margins.size(); ++index) {
    margins[index].estimate = typical[index];
  }
  fit.uncertainty.intervals = by_parameter(fit.model, margins, draws);
}

void judge_chains(Fit& fit) {
  const Intervals* worst = nullptr;
  double highest = most_r_hat;
  for (const Intervals& parameter : fit.uncertainty.intervals) {
    for (const Margin& margin : parameter.margins) {
      if (!(margin.r_hat > highest)) continue;
      highest = margin.r_hat;
      worst = &parameter;
    }
  }
  fit.converged = worst == nullptr;
  if (fit.converged) return;
  fit.warnings.push_back(
      fmt::format("the chains disagree: split R-hat reaches {:.3f} for \"{}\", and should be below "
                  "{}; ask for more draws, or try fewer states",
                  highest, worst->name, most_r_hat));
}

void run_gibbs(Fit& fit, const Estimator& estimator) {
  const Specification& specification = estimator.specification();
  const UncertaintyOptions& options = specification.options().uncertainty;
  const Matrix draws = sample_posterior(estimator, fit.model);
  std::vector<Margin> margins = credible_margins(draws, options.level);
  std::vector<double> means;
  for (Margin& margin : margins) {
    if (margin.basis != Basis::fixed)
      margin.r_hat = split_r_hat(draws, means.size(), options.chains);
    means.push_back(margin.estimate);
  }
  fit.model = specification.space().rebuild(fit.model, means, true);
  fit.shares = occupancies(estimator.evaluate(fit.model));
  for (double& share : fit.shares) share /= specification.rows();
  fit.iterations = options.burn_in + options.draws;
  fit.uncertainty.intervals = by_parameter(fit.model, margins, draws);
  judge_chains(fit);
}

}  // namespace

void check_uncertainty(const Sequences& data, const FitOptions& options) {
  const UncertaintyOptions& asked = options.uncertainty;
  if (!(asked.level > 0 && asked.level < 1)) {
    fail("the level is {}; it must lie between 0 and 1, as 0.95 does", asked.level);
  }
  if (asked.chains == 0) fail("there must be at least one chain");
  if (asked.draws < least_draws || asked.resamples < least_draws) {
    fail("intervals need at least {} draws and resamples, and usually hundreds", least_draws);
  }
  if (!asked.posterior.empty() && !(options.init && options.method == Method::variational)) {
    fail(
        "a posterior to begin from needs the method variational, and a model of its shape as init");
  }
  if (asked.bootstrap && options.method != Method::em) fail("the bootstrap needs the method em");
  if (asked.intervals && options.method == Method::viterbi) {
    fail("Viterbi training is biased, so it has no intervals; use the method em");
  }
  if (options.method == Method::gibbs && !data.weights().empty()) {
    fail("Gibbs sampling takes no weights; repeat the sequences, or use the method variational");
  }
}

void check_uncertainty(const Specification& specification) {
  if (wants_uncertainty(specification.options()) && !specification.space().covers_emissions()) {
    fail("intervals and Bayesian training need emissions of the built-in families");
  }
  // Constructing them checks that the model has a conjugate prior.
  if (specification.options().method == Method::gibbs) static_cast<void>(Beliefs(specification));
}

bool wants_uncertainty(const FitOptions& options) {
  return options.uncertainty.intervals || options.uncertainty.bootstrap ||
         is_bayesian(options.method);
}

void add_uncertainty(Fit& fit, const Estimator& estimator) {
  const Specification& specification = estimator.specification();
  const FitOptions& options = specification.options();
  fit.uncertainty.level = options.uncertainty.level;
  if (options.method == Method::em) return add_confidence_intervals(fit, estimator);
  const Beliefs beliefs(specification);
  fit.uncertainty.priors = beliefs.prior();
  if (options.method == Method::gibbs) return run_gibbs(fit, estimator);
  if (options.uncertainty.intervals) add_variational_intervals(fit, specification, beliefs);
}

}  // namespace onegin::training
