#include <gtest/gtest.h>

#include <cmath>

#include "onegin/builder.hpp"
#include "onegin/error.hpp"
#include "onegin/fit.hpp"
#include "onegin/random.hpp"
#include "support/checks.hpp"

// Fits to simulated data. A fit must be at least as likely as the model that made its data.

namespace onegin {
namespace {

const std::vector<double> even{0.5, 0.5};

EmissionsPtr two_levels(double gap) { return gaussian({{0}, {gap}}, {{1}, {1}}); }

std::vector<double> parameter(const Description& description, const std::string& name) {
  for (const Parameter& found : description.parameters) {
    if (found.name == name) return found.values;
  }
  return {};
}

Fit checked_fit(const Hmm& truth, const Sequences& data, const FitOptions& options) {
  Fit result = fit(data, options);
  EXPECT_GT(result.log_likelihood, truth.log_likelihood(data));
  EXPECT_TRUE(result.converged);
  EXPECT_TRUE(std::is_sorted(result.history.begin(), result.history.end(),
                             [](double later, double earlier) { return later < earlier - 1e-7; }));
  EXPECT_EQ(result.warnings, std::vector<std::string>{});
  return result;
}

TEST(StructureFit, SecondOrder) {
  const Matrix table{{0.1, 0.9}, {0.2, 0.8}, {0.9, 0.1}, {0.7, 0.3}};
  const Hmm truth(higher_order(std::vector(4, 0.25), table), two_levels(3));
  const Matrix data = truth.sample(3000, 1).observations;
  for (const Start start : {Start::smoothed, Start::stationary, Start::uniform}) {
    const Fit result =
        checked_fit(truth, data, {.states = 2, .start = start, .structure = {.order = 2}});
    EXPECT_TRUE(close_to(parameter(result.model.structure()->describe(), "transitions"),
                         table.values(), 0.06));
    EXPECT_EQ(result.parameters, start == Start::smoothed ? 11 : 8);
    EXPECT_EQ(result.shares.size(), 2);
  }
  EXPECT_EQ(fit(data, {.structure = {.order = 2}, .effort = 0.2}).model.states(), 2);
  EXPECT_THROW(fit(data, {.states = 20, .structure = {.order = 9}}), Error);
}

TEST(StructureFit, Durations) {
  const Hmm truth(poisson_durations(even, {{0, 1}, {1, 0}}, std::vector{4.0, 11.0}), two_levels(2));
  const Matrix data = truth.sample(2000, 2).observations;
  const auto fit_with = [&](Durations kind) {
    return checked_fit(truth, data, {.states = 2, .structure = {.durations = kind}, .effort = 0.3});
  };
  const Fit poisson = fit_with(Durations::poisson);
  EXPECT_TRUE(close_to(parameter(poisson.model.structure()->describe(), "duration_rates"),
                       std::vector{4.0, 11.0}, 0.1));
  EXPECT_EQ(poisson.parameters, 7);
  EXPECT_GT(fit_with(Durations::negative_binomial).log_likelihood, poisson.log_likelihood - 1e-3);
  EXPECT_GT(fit_with(Durations::free).log_likelihood, poisson.log_likelihood);
}

TEST(StructureFit, CovariatesInAnyUnits) {
  const Hmm truth(covariate_transitions(even, {{0, -2}, {-1, 0}}, {{{0, 1.5}, {-2, 0}}}),
                  two_levels(3));
  Matrix given = Matrix::unset(2000, 1);
  Random random(3);
  for (double& value : given.values()) value = random.normal();
  Matrix data = truth.sample(2000, 3, given).observations;
  const FitOptions options{.states = 2, .structure = {.covariates = 1}};
  const Fit result = checked_fit(truth, data, options);
  EXPECT_TRUE(close_to(parameter(result.model.structure()->describe(), "transition_slopes"),
                       std::vector{0.0, 1.5, -2.0, 0.0}, 0.2));
  EXPECT_EQ(result.parameters, 9);
  for (std::size_t row = 0; row < data.rows(); ++row) data(row, 1) = 1e9 + 1e4 * data(row, 1);
  EXPECT_NEAR(fit(data, options).log_likelihood, result.log_likelihood, 1e-3);
}

TEST(StructureFit, CoupledChains) {
  const HiddenChain leader{even, {{0.9, 0.1}, {0.1, 0.9}}, {0}};
  const HiddenChain follower{even, {{0.95, 0.05}, {0.6, 0.4}, {0.4, 0.6}, {0.05, 0.95}}, {0, 1}};
  const Hmm truth(hidden_chains({leader, follower}),
                  separate_emissions({two_levels(3), two_levels(4)}));
  const Matrix data = truth.sample(3000, 4).observations;
  const Fit result =
      checked_fit(truth, data, {.structure = {.coupled = true, .parents = {{0}, {0, 1}}}});
  EXPECT_TRUE(close_to(parameter(result.model.structure()->describe().parts[1], "transitions"),
                       follower.transitions.values(), 0.07));
  EXPECT_EQ(result.parameters, 2 + 6 + 8);
}

Hmm appliances(const std::vector<double>& watts, double noise) {
  std::vector<HiddenChain> chains;
  std::vector<Matrix> contributions;
  for (const double power : watts) {
    const double off = 0.02 + 0.01 * static_cast<double>(chains.size() % 4);
    chains.push_back({even, {{0.99, 0.01}, {off, 1 - off}}});
    contributions.push_back({{20}, {20 + power}});
  }
  return {hidden_chains(chains), additive_gaussian(contributions, {{noise * noise}})};
}

TEST(StructureFit, FactorialChainsPartAppliances) {
  for (const std::vector<double>& watts :
       {std::vector<double>{120, 700, 2000}, {900, 1100, 1500, 1800}}) {
    const Hmm truth = appliances(watts, 25);
    const Matrix data = truth.sample(4000, 5).observations;
    const Fit result = checked_fit(truth, data, {.structure = {.factorial = watts.size()}});
    EXPECT_TRUE(close_to(parameter(result.model.emissions()->describe(), "effects"), watts, 0.03));
    EXPECT_EQ(result.parameters, 4 * watts.size() + 2);
  }
}

TEST(StructureFit, SilentStatesAndEndsFromInit) {
  const Hmm word =
      with_end(Hmm({1, 0}, {{0.7, 0.3}, {0, 1}}, two_levels(3)), std::vector{0.0, 0.2});
  const Hmm truth = in_loop(word, 0.5);
  std::vector<double> values;
  std::vector<std::size_t> lengths;
  for (int seed = 0; seed < 200; ++seed) {
    const Matrix rows = truth.sample(1000, seed).observations;
    values.insert(values.end(), rows.values().begin(), rows.values().end());
    lengths.push_back(rows.rows());
  }
  const Fit result =
      checked_fit(truth, {values, lengths}, {.init = in_loop(word.with(two_levels(1)), 0.9)});
  EXPECT_EQ(result.parameters, 3 + 4);
  EXPECT_EQ(result.model.schema().silent, truth.schema().silent);
}

}  // namespace
}  // namespace onegin
