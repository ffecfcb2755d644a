#include <fmt/core.h>

#include <numbers>
#include <numeric>

#include "base/matching.hpp"
#include "base/numbers.hpp"
#include "base/special.hpp"
#include "base/variates.hpp"
#include "onegin/conjugate.hpp"
#include "onegin/error.hpp"
#include "onegin/fit.hpp"
#include "support/checks.hpp"
#include "training/uncertainty/gibbs.hpp"

namespace onegin {
namespace {

const Intervals& intervals_of(const Fit& fit, const std::string& name) {
  const std::vector<Intervals>& all = fit.uncertainty.intervals;
  const auto found =
      std::find_if(all.begin(), all.end(), [&](const auto& each) { return each.name == name; });
  return all.at(found - all.begin());
}

void append_values(const Description& description, std::vector<double>& values) {
  for (const Parameter& parameter : description.parameters) {
    if (parameter.domain == Domain::constant) continue;
    values.insert(values.end(), parameter.values.begin(), parameter.values.end());
  }
  for (const Description& part : description.parts) append_values(part, values);
}

/// In the order of the intervals.
std::vector<double> values_of(const Hmm& model) {
  std::vector<double> values(model.start().begin(), model.start().end());
  const std::span<const double> moves = model.transitions().weights();
  values.insert(values.end(), moves.begin(), moves.end());
  append_values(model.emissions()->describe(), values);
  return values;
}

Hmm two_states(EmissionsPtr emissions) {
  return {{0.5, 0.5}, {{0.9, 0.1}, {0.2, 0.8}}, std::move(emissions)};
}

Hmm three_states(EmissionsPtr emissions) {
  return {
      {1, 0, 0}, {{0.9, 0.05, 0.05}, {0.05, 0.9, 0.05}, {0.05, 0.05, 0.9}}, std::move(emissions)};
}

// With one state nothing is hidden, and the bound is the evidence itself.
TEST(Variational, GivesTheExactPosteriorOfOneState) {
  const std::vector<double> counts{3, 0, 4, 2};
  const Fit result = fit(counts, {.states = 1,
                                  .emissions = {{"poisson"}},
                                  .method = Method::variational,
                                  .estimation = {{{"events", {2}}, {"exposure", {0.5}}}}});
  EXPECT_NEAR(result.uncertainty.posterior.at("events")[0], 11, 1e-12);
  EXPECT_NEAR(result.uncertainty.posterior.at("exposure")[0], 4.5, 1e-12);
  const double evidence =
      2 * std::log(0.5) + log_gamma(11) - 11 * std::log(4.5) - std::log(6 * 24 * 2);
  EXPECT_NEAR(result.history.back(), evidence, 1e-10);
}

TEST(Variational, EmptiesSurplusStates) {
  for (const EmissionsPtr& emissions :
       {gaussian({{0}, {3}, {7}}, {{1}, {1}, {2}}), poisson({{1}, {6}, {15}}),
        categorical({{0.8, 0.1, 0.05, 0.05}, {0.05, 0.8, 0.1, 0.05}, {0.05, 0.05, 0.1, 0.8}})}) {
    const std::string family = emissions->describe().family;
    SCOPED_TRACE(family);
    const Sample sample = three_states(emissions).sample(1500, 1);
    const Fit result = fit(sample.observations,
                           {.states = 7, .emissions = {{family}}, .method = Method::variational});
    EXPECT_TRUE(result.converged);
    EXPECT_GT(result.shares[2], 0.2);
    EXPECT_LT(sum(std::span(result.shares).subspan(3)), 1e-3);
  }
}

TEST(Variational, NeverLowersItsBoundAndResumesFromAPosterior) {
  const Hmm truth = two_states(mixture(
      {{0.3, 0.7}, {0.6, 0.4}}, multivariate_gaussian({{0, 0}, {1, 2}, {2, 0}, {3, 3}},
                                                      std::vector(4, Matrix{{1, 0.4}, {0.4, 1}}))));
  Matrix data = truth.sample(300, 2).observations;
  for (std::size_t row = 0; row < data.rows(); row += 7) data(row, row % 2) = not_a_number;
  FitOptions options{.method = Method::variational,
                     .init = truth,
                     .textbook = true,
                     .max_iterations = 40,
                     .tolerance = -infinity};
  const Fit whole = fit(data, options);
  for (std::size_t step = 1; step < whole.history.size(); ++step) {
    EXPECT_GT(whole.history[step], whole.history[step - 1] - 1e-9) << step;
  }
  options.max_iterations = 20;
  options.uncertainty.posterior = fit(data, options).uncertainty.posterior;
  EXPECT_TRUE(close_to(fit(data, options).history, std::span(whole.history).last(20), 1e-12));
}

TEST(Variational, DoesNotDependOnTheUnits) {
  const Matrix data = two_states(gaussian({{0}, {3}}, {{1}, {2}})).sample(400, 3).observations;
  Matrix moved = data;
  for (double& value : moved.values()) value = 1e3 + 1e-4 * value;
  const FitOptions options{.states = 4, .method = Method::variational};
  EXPECT_TRUE(close_to(fit(moved, options).shares, fit(data, options).shares, 1e-3));
}

TEST(Relabelling, FindsTheBestMatching) {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    Random random(seed);
    const std::size_t size = 1 + seed % 6;
    Matrix gains = Matrix::unset(size, size);
    for (double& gain : gains.values()) gain = static_cast<double>(random() % 20);
    const auto total = [&](std::span<const std::size_t> columns) {
      double gained = 0;
      for (std::size_t row = 0; row < size; ++row) gained += gains(row, columns[row]);
      return gained;
    };
    std::vector<std::size_t> columns(size);
    std::iota(columns.begin(), columns.end(), 0);
    double best = total(columns);
    while (std::next_permutation(columns.begin(), columns.end()))
      best = std::max(best, total(columns));
    EXPECT_EQ(total(best_matching(gains)), best) << "seed " << seed;
  }
}

/// Simulation-based calibration: if the truth is drawn from the prior and the data from the truth,
/// its rank among draws from the posterior is uniform. The prior must tell the states apart.
void expect_calibrated(const EmissionsPtr& shape, Hyperparameters prior, double missing) {
  constexpr std::size_t trials = 300;
  constexpr std::size_t bins = 6;
  constexpr std::size_t thinning = 15;
  const auto conjugate = make_conjugate(shape->describe());
  const Hyperparameters of_emissions = conjugate->complete_prior(prior);
  prior.insert({{"start", {2, 2}}, {"transitions", {6, 2, 2, 4}}});
  std::vector<std::array<double, bins>> ranks(values_of(two_states(shape)).size());
  for (std::uint64_t seed = 0; seed < trials; ++seed) {
    Random random(seed, 1);
    std::vector<double> start = prior["start"];
    Matrix moves(2, 2, prior["transitions"]);
    for (const auto row : {std::span(start), moves.row(0), moves.row(1)})
      dirichlet_variate(row, random);
    const Hmm truth(start, moves, conjugate->draw(of_emissions, random));
    Matrix data = truth.sample(25, seed).observations;
    for (double& value : data.values()) value = random.uniform() < missing ? not_a_number : value;
    const Fit result =
        fit(data, {.method = Method::gibbs,
                   .init = two_states(shape),
                   .estimation = {prior},
                   .max_iterations = 1,
                   .seed = seed,
                   .uncertainty = {.chains = 1, .draws = (bins - 1) * thinning, .burn_in = 40}});
    const std::vector<double> values = values_of(truth);
    std::size_t index = 0;
    for (const Intervals& parameter : result.uncertainty.intervals) {
      for (std::size_t element = 0; element < parameter.margins.size(); ++element, ++index) {
        std::size_t rank = 0;
        for (std::size_t draw = 0; draw < parameter.draws.rows(); draw += thinning) {
          rank += parameter.draws(draw, element) < values[index] ? 1 : 0;
        }
        ++ranks[index].at(rank);
      }
    }
  }
  for (std::size_t index = 0; index < ranks.size(); ++index) {
    constexpr double even = static_cast<double>(trials) / bins;
    double chi_square = 0;
    for (const double seen : ranks[index]) chi_square += (seen - even) * (seen - even) / even;
    EXPECT_LT(chi_square, 23) << "value " << index;  // Chance exceeds it once in 3,000.
  }
}

TEST(Gibbs, IsCalibratedOnCounts) {
  expect_calibrated(poisson({{2}, {6}}), {{"events", {4, 12}}, {"exposure", {2}}}, 0.1);
}

TEST(Gibbs, IsCalibratedOnCorrelatedColumnsWithGaps) {
  const Matrix covariance{{1, 0.7}, {0.7, 1}};
  expect_calibrated(multivariate_gaussian({{0, 0}, {3, 1}}, {covariance, covariance}),
                    {{"means", {0, 0, 3, 1}},
                     {"means_weight", {1}},
                     {"scatter", {5, 3, 3, 5, 5, 3, 3, 5}},
                     {"scatter_weight", {6}}},
                    0.35);
}

TEST(Gibbs, IsCalibratedOnMixtures) {
  expect_calibrated(mixture({{0.5, 0.5}, {0.5, 0.5}}, poisson({{1}, {3}, {7}, {11}})),
                    {{"weights", {2}}, {"events", {3, 9, 21, 33}}, {"exposure", {3}}}, 0);
}

// So few rows let the chains exchange the states freely.
TEST(Gibbs, UndoesLabelSwitchingOnAnyThreads) {
  const std::vector<double> counts{0, 1, 0, 1, 5, 4, 6, 5};
  FitOptions options{
      .states = 2, .emissions = {{"poisson"}}, .method = Method::gibbs, .threads = 1};
  const Fit result = fit(counts, options);
  const Intervals& rates = intervals_of(result, "rates");
  EXPECT_TRUE(result.converged);
  EXPECT_LT(rates.margins[0].estimate, 1.6);
  EXPECT_GT(rates.margins[1].estimate, 3.8);
  EXPECT_DOUBLE_EQ(result.log_likelihood, result.model.log_likelihood(counts));
  options.threads = 3;
  EXPECT_TRUE(intervals_of(fit(counts, options), "rates").draws == rates.draws);
}

// The halves have means 1, 1, 1 and 5, and each the variance 2.
TEST(Gibbs, SplitsEachChainForRHat) {
  const Matrix draws(8, 1, std::array<double, 8>{0, 2, 0, 2, 0, 2, 4, 6});
  EXPECT_NEAR(training::split_r_hat(draws, 0, 2), std::sqrt(0.5 + 4.0 / 2), 1e-14);
}

TEST(Intervals, HaveTheTextbookErrorsOfOneNormalStateInAnyUnits) {
  constexpr double rows = 400;
  for (const auto& [centre, variance] : {std::pair(0.0, 1.0), {1e9, 4}, {1e-7, 1e-16}}) {
    const Matrix data =
        Hmm({1}, {{1}}, gaussian({{centre}}, {{variance}})).sample(400).observations;
    const Fit result = fit(data, {.states = 1, .uncertainty = {.intervals = true, .level = 0.9}});
    const Margin mean = intervals_of(result, "means").margins[0];
    const Margin spread = result.uncertainty.intervals.back().margins[0];
    EXPECT_NEAR(mean.standard_error / std::sqrt(spread.estimate / rows), 1, 1e-4);
    EXPECT_NEAR(spread.standard_error / spread.estimate, std::sqrt(2 / rows), 1e-5);
    EXPECT_NEAR((mean.upper - mean.estimate) / mean.standard_error, 1.644854, 1e-5);
  }
}

// With no event in n trials, the log-likelihood n log(1 - p) is 1.92 lower at about 1.92 / n.
TEST(Intervals, LeaveRoomForAMoveThatWasNeverSeen) {
  Matrix data = Hmm({1}, {{1}}, gaussian({{0}}, {{1}})).sample(200).observations;
  for (std::size_t row = 100; row < data.rows(); ++row) data(row, 0) += 20;
  const Fit result = fit(data, {.states = 2, .uncertainty = {.intervals = true}});
  const Margin back = intervals_of(result, "transitions").margins[2];
  EXPECT_EQ(back.basis, Basis::bootstrap);
  EXPECT_EQ(back.lower, 0);
  EXPECT_NEAR(back.upper, 1.92 / 99, 1e-3);
  EXPECT_EQ(intervals_of(result, "means").margins[0].basis, Basis::information);
}

TEST(Intervals, KeepFrozenValuesFixed) {
  const Hmm truth = two_states(poisson({{2}, {9}}));
  const Fit result =
      fit(truth.sample(300).observations, {.init = truth,
                                           .estimation = {.frozen = {{"rates", {true, false}}}},
                                           .uncertainty = {.intervals = true}});
  const std::vector<Margin>& rates = intervals_of(result, "rates").margins;
  EXPECT_EQ(rates[0].basis, Basis::fixed);
  EXPECT_EQ(rates[0].upper, 2);
  EXPECT_GT(rates[1].standard_error, 0.2);
}

/// The part of all the intervals after the start's that hold the truth, in many simulations.
double coverage(const Hmm& truth, std::size_t trials, const UncertaintyOptions& options) {
  const std::vector<double> values = values_of(truth);
  double held = 0;
  for (std::uint64_t seed = 0; seed < trials; ++seed) {
    const Fit result = fit(truth.sample(500, seed).observations,
                           {.init = truth, .seed = seed, .uncertainty = options});
    std::size_t index = 0;
    for (const Intervals& parameter : result.uncertainty.intervals) {
      for (const Margin& margin : parameter.margins) {
        const double value = values[index++];
        if (index > truth.states() && margin.lower <= value && value <= margin.upper) ++held;
      }
    }
  }
  return held / static_cast<double>(trials * (values.size() - truth.states()));
}

TEST(Intervals, CoverTheTruthAsOftenAsTheySay) {
  const auto pair = [](std::string family, std::string first, std::vector<double> firsts,
                       std::string second, std::vector<double> seconds) {
    return make_emissions({std::move(family),
                           {{std::move(first), {2}, std::move(firsts)},
                            {std::move(second), {2}, std::move(seconds)}}});
  };
  for (const EmissionsPtr& emissions :
       {poisson({{2}, {6}}), categorical({{0.8, 0.1, 0.1}, {0.1, 0.2, 0.7}}),
        multivariate_gaussian({{0, 0}, {2, 1}}, {{{1, 0.5}, {0.5, 2}}}),
        product({pair("gamma", "means", {1, 5}, "shapes", {2, 4}),
                 pair("von-mises", "means", {0, 2}, "concentrations", {1, 3})})}) {
    EXPECT_NEAR(coverage(two_states(emissions), 150, {.intervals = true}), 0.95, 0.025)
        << emissions->describe().family;
  }
  EXPECT_NEAR(coverage(two_states(poisson({{2}, {6}})), 60,
                       {.level = 0.8, .bootstrap = true, .resamples = 60}),
              0.8, 0.08);
}

}  // namespace
}  // namespace onegin
