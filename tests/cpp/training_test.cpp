#include <gtest/gtest.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numbers>
#include <numeric>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "base/numbers.hpp"
#include "onegin/onegin.hpp"
#include "onegin/random.hpp"

namespace onegin {
namespace {

using Values = std::vector<double>;

Hmm two_levels() {
  return {{0.5, 0.5}, {{0.95, 0.05}, {0.1, 0.9}}, gaussian({{0}, {4}}, {{1}, {2}})};
}

Hmm three_levels() {
  return {{0.4, 0.3, 0.3},
          {{0.8, 0.1, 0.1}, {0.1, 0.8, 0.1}, {0.1, 0.1, 0.8}},
          gaussian({{0}, {3}, {7}}, {{1}, {1}, {1}})};
}

Matrix simulate(const Hmm& model, std::size_t rows) { return model.sample(rows, 1).observations; }

Values parameter(const Hmm& model, const std::string& name) {
  for (Description description = model.emissions()->describe();;
       description = Description(description.parts.at(0))) {
    for (const Parameter& found : description.parameters) {
      if (found.name == name) return found.values;
    }
  }
}

void expect_near(std::span<const double> actual, const Values& expected, double tolerance) {
  ASSERT_EQ(actual.size(), expected.size());
  for (std::size_t index = 0; index < expected.size(); ++index) {
    EXPECT_NEAR(actual[index], expected[index], tolerance) << "element " << index;
  }
}

void expect_rising(const Fit& result) {
  for (std::size_t index = 1; index < result.history.size(); ++index) {
    ASSERT_GE(result.history[index], result.history[index - 1] - 1e-7) << "iteration " << index;
  }
}

testing::AssertionResult warns(const Fit& result, const std::string& words) {
  for (const std::string& warning : result.warnings) {
    if (warning.find(words) != std::string::npos) return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << testing::PrintToString(result.warnings);
}

Matrix with_second_column(const Matrix& data, double (*value)(double)) {
  Matrix wider = Matrix::unset(data.rows(), 2);
  for (std::size_t row = 0; row < data.rows(); ++row) {
    wider(row, 0) = data(row, 0);
    wider(row, 1) = value(data(row, 0));
  }
  return wider;
}

TEST(Search, FindsWhatAStartAtTheTruthFinds) {
  const Matrix data = simulate(three_levels(), 1000);
  const Fit found = fit(data, {.states = 3});
  EXPECT_NEAR(found.log_likelihood, fit(data, {.init = three_levels()}).log_likelihood, 1e-2);
  EXPECT_EQ(found.log_likelihood, found.model.log_likelihood(data));
  expect_near(parameter(found.model, "means"), {0, 3, 7}, 0.2);
  EXPECT_NEAR(found.bic, 14 * std::log(1000) - 2 * found.log_likelihood, 1e-9);
  EXPECT_NEAR(sum(found.shares), 1, 1e-12);
  EXPECT_TRUE(found.converged);
  EXPECT_GT(found.agreeing_starts, 1U);
  EXPECT_EQ(found.warnings, std::vector<std::string>{});
  expect_rising(found);
}

TEST(Search, DoesNotDependOnThreads) {
  const Matrix data = simulate(three_levels(), 500);
  const Fit alone = fit(data, {.states = 4, .threads = 1});
  const Fit together = fit(data, {.states = 4, .threads = 3});
  EXPECT_EQ(alone.history, together.history);
  EXPECT_EQ(to_json(alone.model), to_json(together.model));
}

TEST(Search, FinishesLongDataOnTheWhole) {
  const Matrix data = simulate(two_levels(), 100'000);
  EXPECT_NEAR(fit(data, {.states = 2}).log_likelihood,
              fit(data, {.init = two_levels()}).log_likelihood, 1e-2);
}

TEST(Search, EveryCriterionFindsTheNumberOfStates) {
  const Matrix data = simulate(three_levels(), 600);
  for (const Criterion criterion :
       {Criterion::bic, Criterion::aic, Criterion::icl, Criterion::held_out}) {
    const Fit found = fit(data, {.states = {1, 3}, .criterion = criterion, .effort = 0.3});
    EXPECT_EQ(found.model.states(), 3U);
    EXPECT_EQ(found.candidates.size(), 3U);
  }
  const Fit unasked = fit(data, {.effort = 0.3});
  EXPECT_EQ(unasked.model.states(), 3U);
  EXPECT_EQ(unasked.candidates.size(), 5U);
}

TEST(Search, CountsHiddenCoins) {
  const Hmm coins({0.5, 0.5}, {{0.97, 0.03}, {0.03, 0.97}}, categorical({{0.8, 0.2}, {0.2, 0.8}}));
  const Fit found = fit(simulate(coins, 1000), {.states = {1, 3}, .emissions = {{"categorical"}}});
  EXPECT_EQ(found.model.states(), 2U);
}

TEST(Loop, TextbookIsPlainBaumWelch) {
  const Matrix data = simulate(two_levels(), 200);
  Hmm expected = three_levels();
  const Fit found = fit(data, {.start = Start::free,
                               .init = expected,
                               .textbook = true,
                               .max_iterations = 30,
                               .tolerance = -infinity});
  ASSERT_EQ(found.history.size(), 30U);
  for (const double log_likelihood : found.history) {
    const Statistics statistics = expected.statistics(data);
    EXPECT_EQ(log_likelihood, statistics.log_likelihood);
    expected = expected.reestimate(statistics);
  }
  EXPECT_EQ(to_json(found.model), to_json(expected));
  EXPECT_FALSE(found.converged);
}

TEST(Loop, AccelerationReachesPlainEmsLimitSooner) {
  const Hmm overlapping({0.5, 0.5}, {{0.8, 0.2}, {0.3, 0.7}}, gaussian({{0}, {1}}, {{1}, {1}}));
  const Matrix data = simulate(overlapping, 1000);
  const Fit plain =
      fit(data, {.start = Start::free, .init = overlapping, .textbook = true, .tolerance = 1e-9});
  const Fit fast = fit(data, {.start = Start::free, .init = overlapping});
  EXPECT_NEAR(fast.log_likelihood, plain.log_likelihood, 1e-3);
  EXPECT_LT(fast.iterations, plain.iterations / 3);
  expect_rising(fast);
}

TEST(Loop, SaysWhenItHasNotConverged) {
  const Fit found = fit(simulate(two_levels(), 500), {.states = 4, .max_iterations = 5});
  EXPECT_FALSE(found.converged);
  EXPECT_EQ(found.iterations, 5U);
  EXPECT_TRUE(warns(found, "not converged"));
}

TEST(Loop, ProgressComesOnTheCallingThreadAndCanStopIt) {
  const std::thread::id caller = std::this_thread::get_id();
  const auto stop = [&](const Progress& progress) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    EXPECT_EQ(progress.states, 6U);
    throw std::logic_error("stop");
  };
  EXPECT_THROW(fit(simulate(two_levels(), 2000), {.states = 6, .effort = 1e5, .progress = stop}),
               std::logic_error);
}

/// Poisson emissions that make_emissions does not know.
class Foreign : public Emissions {
 public:
  explicit Foreign(EmissionsPtr inner) : inner_(std::move(inner)) {}

  std::size_t states() const override { return inner_->states(); }
  std::size_t columns() const override { return 1; }
  Description describe() const override { return {"foreign", inner_->describe().parameters}; }
  bool log_likelihoods(const Tiles& rows, double* out) const override {
    return inner_->log_likelihoods(rows, out);
  }
  std::vector<Section> statistics_layout() const override { return inner_->statistics_layout(); }
  void accumulate(const Tiles& rows, const double* weights,
                  std::span<double> statistics) const override {
    inner_->accumulate(rows, weights, statistics);
  }
  EmissionsPtr reestimate(std::span<const double> statistics,
                          const Estimation& estimation) const override {
    return std::make_shared<Foreign>(inner_->reestimate(statistics, estimation));
  }
  void sample(std::size_t state, Random& random, std::span<double> row) const override {
    inner_->sample(state, random, row);
  }

 private:
  EmissionsPtr inner_;
};

TEST(Loop, TrainsAUsersOwnFamily) {
  const Hmm known({0.5, 0.5}, {{0.9, 0.1}, {0.1, 0.9}}, poisson({{5}, {3}}));
  const Hmm own({0.5, 0.5}, known.transitions(), std::make_shared<Foreign>(known.emissions()));
  const Matrix data = simulate(known, 500);
  const Fit found = fit(data, {.init = own});
  EXPECT_NEAR(found.log_likelihood, fit(data, {.init = known}).log_likelihood, 1e-2);
  EXPECT_EQ(found.model.emissions()->describe().family, "foreign");
  EXPECT_EQ(found.parameters, 5U);
}

TEST(Pitfalls, UnitsAndOriginDoNotMatter) {
  const Matrix data = simulate(three_levels(), 500);
  const Fit plain = fit(data, {.states = 3});
  for (const auto& [scale, shift] : {std::pair{1e-4, 0.0}, {1.0, 1e9}, {1e12, 0.0}}) {
    Matrix moved = data;
    for (double& value : moved.values()) value = value * scale + shift;
    const Fit found = fit(moved, {.states = 3});
    EXPECT_NEAR(found.log_likelihood + 500 * std::log(scale), plain.log_likelihood, 1e-2);
    EXPECT_EQ(found.model.viterbi(moved).states, plain.model.viterbi(data).states);
  }
}

TEST(Pitfalls, AConstantOrDuplicatedColumnIsNamedAndChangesNothing) {
  const Matrix data = simulate(two_levels(), 500);
  const Values means = parameter(fit(data, {.states = 2}).model, "means");
  for (double (*second)(double) : {+[](double) { return 7.0; }, +[](double x) { return 2 * x; }}) {
    const Fit found = fit(with_second_column(data, second),
                          {.states = {1, 3}, .schema = {.columns = {{"a"}, {"b"}}}});
    const Values both = parameter(found.model, "means");
    ASSERT_EQ(found.model.states(), 2U);
    expect_near(Values{both[0], both[2]}, means, 1e-2);
    EXPECT_TRUE(warns(found, "column \"b\""));
    EXPECT_TRUE(found.converged);
  }
}

TEST(Pitfalls, ACollapsedFitLosesUnlessFloorsAreGiven) {
  Matrix data = simulate(two_levels(), 600);
  for (std::size_t row = 0; row < data.rows(); row += 5) data(row, 0) = 0;
  const Fit sound = fit(data, {.states = 2});
  EXPECT_GT(std::ranges::min(parameter(sound.model, "covariances")), 0.1);
  EXPECT_TRUE(warns(sound, "column1"));
  const Fit allowed = fit(data, {.states = 2, .estimation = {.variance_floors = {1e-8}}});
  EXPECT_NEAR(std::ranges::min(parameter(allowed.model, "covariances")), 1e-8, 1e-15);
}

TEST(Pitfalls, StatesThatCouldOnlyCollapseDoNotSpoilTheFit) {
  Matrix data = simulate(two_levels(), 300);
  for (double& value : data.values()) value = std::abs(value - 4) < 0.6 ? 4 : value;
  const double two = fit(data, {.states = 2}).log_likelihood;
  for (const std::size_t states : {3, 5}) {
    const Fit found = fit(data, {.states = states, .effort = 0.3});
    EXPECT_GT(found.log_likelihood, two - 0.5);
    EXPECT_GT(std::ranges::min(parameter(found.model, "covariances")), 1e-4);
  }
}

TEST(Pitfalls, AMeterThatReadsZeroWhenOffHasTwoStates) {
  Sample sample = two_levels().sample(300, 1);
  for (std::size_t row = 0; row < 300; ++row) sample.observations(row, 0) *= sample.states[row];
  const Fit found = fit(sample.observations, {.states = {1, 2}});
  EXPECT_EQ(found.model.viterbi(sample.observations).states, sample.states);
  EXPECT_TRUE(warns(found, "collapsed"));
}

TEST(Pitfalls, AFewValuesDoNotEachTakeAState) {
  const Hmm cones({0.5, 0.5}, two_levels().transitions(),
                  categorical({{0.7, 0.2, 0.1}, {0.1, 0.2, 0.7}}));
  const Matrix data = simulate(cones, 33);
  const Fit found = fit(data);
  EXPECT_GT(std::ranges::min(parameter(found.model, "covariances")), 0.01);
  EXPECT_TRUE(warns(found, "poisson or categorical"));
  EXPECT_TRUE(warns(fit(data, {.states = 3}), "poisson or categorical"));
}

TEST(Pitfalls, ANarrowStateIsNotTakenForACollapse) {
  const Hmm meter({0.2, 0.4, 0.4}, {{0.8, 0.1, 0.1}, {0.02, 0.9, 0.08}, {0.02, 0.08, 0.9}},
                  gaussian({{0.5}, {100}, {2000}}, {{1e-4}, {25}, {2500}}));
  const Fit found = fit(simulate(meter, 1000), {.states = 3});
  EXPECT_NEAR(parameter(found.model, "covariances")[0], 1e-4, 4e-5);
  EXPECT_EQ(found.warnings, std::vector<std::string>{});
}

TEST(Pitfalls, TooFewValuesGiveAValidModelAndAMessage) {
  for (const char* family : {"gaussian", "poisson"}) {
    for (const Values& data :
         {Values(50, 3), Values(50, 0), Values{1, 2, 1, 1, 2, 2, 1}, Values{5}}) {
      const Fit found = fit(data, {.states = 3, .emissions = {{family}}});
      EXPECT_TRUE(std::isfinite(found.log_likelihood));
      EXPECT_TRUE(warns(found, "column1"));
    }
  }
}

TEST(Pitfalls, RareValuesCountAsDistinct) {
  Values data(20'000, 0);
  for (std::size_t count = 1; count <= 5; ++count) data[count * 3001] = static_cast<double>(count);
  const Fit found =
      fit(data, {.states = 3, .emissions = {{"poisson"}}, .effort = 0.1, .max_iterations = 2});
  EXPECT_FALSE(warns(found, "distinct"));
}

TEST(Pitfalls, APriorDoesNotHideACollapse) {
  Matrix data = simulate(two_levels(), 300);
  FitOptions options{.states = 3, .effort = 0.3, .uncertainty = {.draws = 50, .burn_in = 50}};
  for (const Method method : {Method::variational, Method::gibbs}) {
    options.method = method;
    EXPECT_FALSE(warns(fit(data, options), "collapse"));
  }
  for (std::size_t row = 0; row < data.rows(); row += 4) data(row, 0) = row % 40 == 0 ? 2.02 : 2;
  options.init = Hmm({0.4, 0.3, 0.3}, Matrix::filled(3, 3, 1.0 / 3),
                     gaussian({{0}, {2}, {4}}, {{1}, {0.1}, {2}}));
  for (const Method method : {Method::variational, Method::gibbs}) {
    options.method = method;
    EXPECT_TRUE(warns(fit(data, options), "as far as the prior lets it"));
  }
}

TEST(Pitfalls, BinomialTrialsAreGivenOrTheGuessIsSaid) {
  const Matrix data{{1, 3}, {2, 5}, {6, 4}};
  const Fit given = fit(data, {.states = 1, .emissions = {{"binomial:10", "binomial:20"}}});
  expect_near(parameter(given.model, "probabilities"), {0.3, 0.2}, 1e-12);
  EXPECT_EQ(given.warnings, std::vector<std::string>{});
  EXPECT_TRUE(warns(fit(data, {.states = 1, .emissions = {{"binomial"}}}), "largest count (6, 5)"));
  EXPECT_THROW(fit(data, {.states = 1, .emissions = {{"binomial:5"}}}), DataError);
  for (const char* name :
       {"binomial:", "binomial:0", "binomial:9.5", "binomial:99999999999", "poisson:9"}) {
    EXPECT_THROW(fit(data, {.states = 1, .emissions = {{name}}}), Error) << name;
  }
}

TEST(Pitfalls, DegreesAreNotTakenForRadians) {
  const FitOptions options{.states = 1, .emissions = {{"von-mises"}}};
  EXPECT_TRUE(warns(fit(Values{-90, 10, 45, 170}, options), "radians"));
  EXPECT_FALSE(warns(fit(Values{0, 1, 3, 6.2}, options), "radians"));
}

TEST(Pitfalls, AnOutlierIsNamed) {
  for (const double outlier : {60.0, 1e4, -1e12}) {
    Matrix data = simulate(two_levels(), 500);
    data(123, 0) = outlier;
    const Fit found = fit(data, {.states = 2});
    EXPECT_TRUE(warns(found, "row 123"));
    EXPECT_TRUE(warns(found, "student-t"));
  }
}

TEST(Pitfalls, AStateFarFromTheDataIsKeptAndNamed) {
  const Hmm init({0.4, 0.3, 0.3}, three_levels().transitions(),
                 gaussian({{0}, {4}, {1e6}}, {{1}, {1}, {1}}));
  const Fit found = fit(simulate(two_levels(), 300), {.init = init});
  EXPECT_EQ(parameter(found.model, "means")[2], 1e6);
  EXPECT_TRUE(warns(found, "state 2 explains no rows"));
}

TEST(Pitfalls, WhatTrainingNeverSawStaysPossibleAtLittleCost) {
  Values data(200, 0);
  std::fill(data.begin() + 100, data.end(), 1);
  const Schema schema{.columns = {{"letter", {"a", "b", "c"}}}};
  const Fit found = fit(data, {.states = 2, .start = Start::free, .schema = schema});
  EXPECT_NEAR(found.log_likelihood, 99 * std::log(0.99) + std::log(0.01), 1e-3);
  EXPECT_TRUE(std::isfinite(found.model.log_likelihood(Values{1, 0, 2})));
  EXPECT_GT(std::ranges::min(found.model.transitions().weights()), 0);
  const Fit smoothed = fit(data, {.states = 2, .schema = schema});
  expect_near(smoothed.model.start(), {0.75, 0.25}, 1e-6);
}

TEST(Methods, LabelsGiveTheCounts) {
  const Values data{10, 12, 1, 2, 3, 14};
  const std::vector<State> labels{0, 0, 1, 1, 1, 0};
  const Fit found = fit(Sequences(data).with_labels(labels));
  expect_near(parameter(found.model, "means"), {12, 2}, 1e-12);
  expect_near(parameter(found.model, "covariances"), {8.0 / 3, 2.0 / 3}, 1e-12);
  expect_near(found.model.transitions().weights(), {0.5, 0.5, 1.0 / 3, 2.0 / 3}, 1e-12);
  EXPECT_TRUE(found.converged);
}

TEST(Methods, AFewLabelsNumberTheStates) {
  const Sample sample = three_levels().sample(600, 1);
  std::vector<State> labels(600, unlabelled);
  for (std::size_t row = 0; row < labels.size(); row += 40) {
    if (sample.states[row] > 0) labels[row] = 2 - sample.states[row];
  }
  const Fit found = fit(Sequences(sample.observations).with_labels(labels), {.states = 3});
  expect_near(parameter(found.model, "means"), {7, 3, 0}, 0.3);
}

TEST(Methods, AWeightOfTwoIsTwoCopies) {
  const Matrix data = simulate(two_levels(), 300);
  Values copies(data.values().begin(), data.values().begin() + 200);
  copies.insert(copies.end(), data.values().begin() + 100, data.values().begin() + 200);
  const std::vector<std::size_t> lengths(3, 100);
  const Values weights{1, 2, 0};
  const Fit weighted = fit(Sequences(data, lengths).with_weights(weights), {.states = 2});
  const Fit copied = fit(Sequences(copies, lengths), {.states = 2});
  EXPECT_NEAR(weighted.bic, copied.bic, 1e-2);
  expect_near(parameter(weighted.model, "means"), parameter(copied.model, "means"), 1e-3);
}

TEST(Methods, ViterbiTrainingEndsAtTheMeansOfItsOwnPath) {
  const Matrix data = simulate(two_levels(), 400);
  const Fit found = fit(data, {.states = 2, .method = Method::viterbi});
  const Path path = found.model.viterbi(data);
  Values totals(2);
  for (std::size_t row = 0; row < data.rows(); ++row) totals[path.states[row]] += data(row, 0);
  for (const State state : {0, 1}) {
    totals[state] /= static_cast<double>(std::ranges::count(path.states, state));
  }
  expect_near(parameter(found.model, "means"), totals, 1e-9);
  EXPECT_TRUE(found.converged);
  expect_rising(found);
}

TEST(Methods, PriorsGiveTheConjugateModes) {
  const Values data{10, 12, 1, 2, 3};
  const std::vector<State> labels{0, 0, 1, 1, 1};
  const Estimation priors{{{"events", {2}}, {"exposure", {1}}, {"transitions", {3}}}};
  const Fit found =
      fit(Sequences(data).with_labels(labels), {.emissions = {{"poisson"}}, .estimation = priors});
  expect_near(parameter(found.model, "rates"), {24.0 / 3, 8.0 / 4}, 1e-12);
  expect_near(found.model.transitions().weights(), {0.5, 0.5, 1.0 / 3, 2.0 / 3}, 1e-12);
}

// The expected values are Gauvain and Lee's: the old moments count as `relevance` rows.
TEST(Methods, AdaptationMovesEachComponentByItsShareOfTheData) {
  const Hmm init({1}, {{1.0}}, mixture({{0.5, 0.5}}, gaussian({{0}, {100}}, {{1}, {4}})));
  const Fit found = fit(Values{1, 2, 3}, {.init = init, .relevance = 9});
  expect_near(parameter(found.model, "means"), {0.5, 100}, 1e-9);
  expect_near(parameter(found.model, "variances"), {(9 + 14) / 12.0 - 0.25, 4}, 1e-9);
  expect_near(parameter(found.model, "weights"), {7.5 / 12, 4.5 / 12}, 1e-9);
}

TEST(Methods, APriorBelowOneLeavesValidRows) {
  const Fit found = fit(simulate(two_levels(), 100),
                        {.states = 4, .estimation = {{{"transitions", {0.1}}, {"start", {0.1}}}}});
  EXPECT_GT(std::ranges::min(found.model.transitions().weights()), 0);
  EXPECT_TRUE(std::isfinite(found.log_likelihood));
}

TEST(Methods, MixturesOverSeveralSequencesNeverFall) {
  const Hmm truth(
      {0.5, 0.5}, two_levels().transitions(),
      mixture({{0.5, 0.5}, {0.3, 0.7}}, gaussian({{0}, {8}, {4}, {12}}, Matrix::filled(4, 1, 1))));
  const Matrix data = simulate(truth, 900);
  const std::vector<std::size_t> lengths{200, 300, 400};
  const Fit found = fit(Sequences(data, lengths), {.states = 2, .emissions = {.mixtures = 2}});
  EXPECT_NEAR(found.log_likelihood, fit(Sequences(data, lengths), {.init = truth}).log_likelihood,
              1e-2);
  EXPECT_EQ(found.parameters, 1 + 2 + 2 + 8U);
  expect_rising(found);
}

TEST(Constraints, FrozenParametersAndZerosAreKeptAndNotCounted) {
  const Hmm init({0.5, 0.5, 0}, {{0.7, 0.3, 0}, {0.2, 0.6, 0.2}, {0.1, 0.1, 0.8}},
                 gaussian({{7}, {2.5}, {0}}, Matrix::filled(3, 1, 2)));
  std::vector<bool> one_move(9);
  one_move[3] = true;
  const Estimation frozen{.frozen = {{"means", {false, true, false}}, {"transitions", one_move}}};
  const Fit found = fit(simulate(three_levels(), 500), {.init = init, .estimation = frozen});
  EXPECT_EQ(parameter(found.model, "means")[1], 2.5);
  EXPECT_NEAR(parameter(found.model, "means")[0], 7, 0.3);
  EXPECT_EQ(found.model.transitions()(1, 0), 0.2);
  EXPECT_EQ(found.model.transitions()(0, 2), 0);
  EXPECT_EQ(found.model.start()[2], 0);
  EXPECT_EQ(found.parameters, 1 + 4 + 2 + 3U);
  expect_rising(found);
}

TEST(Constraints, VariancesAreAboutFrozenMeans) {
  const Hmm init({1}, {{1.0}}, gaussian({{0}}, {{1}}));
  const Fit found =
      fit(Values{1, 2, 3}, {.init = init, .estimation = {.frozen = {{"means", {true}}}}});
  expect_near(parameter(found.model, "variances"), {14.0 / 3}, 1e-12);
}

TEST(Constraints, TiedStatesAndForbiddenMovesAreSearched) {
  const Hmm truth({0.4, 0.3, 0.3}, {{0.5, 0.5, 0}, {0, 0.6, 0.4}, {0.2, 0, 0.8}},
                  tied({0, 0, 1}, gaussian({{5}, {0}}, {{1}, {1}})));
  const Matrix data = simulate(truth, 800);
  const Fit found = fit(data, {.allowed = {{1, 1, 0}, {0, 1, 1}, {1, 0, 1}}, .tied = {0, 0, 1}});
  EXPECT_GT(found.log_likelihood, fit(data, {.init = truth}).log_likelihood - 0.5);
  EXPECT_EQ(found.model.transitions()(1, 0), 0);
  EXPECT_EQ(found.parameters, 2 + 3 + 4U);
}

TEST(Constraints, LeftToRightWithSkips) {
  const Hmm truth({1, 0, 0, 0},
                  {{0.8, 0.1, 0.1, 0}, {0, 0.8, 0.1, 0.1}, {0, 0, 0.8, 0.2}, {0, 0, 0, 1}},
                  gaussian({{6}, {0}, {9}, {3}}, Matrix::filled(4, 1, 1)));
  Values data;
  const std::vector<std::size_t> lengths(40, 20);
  for (std::size_t seed = 0; seed < lengths.size(); ++seed) {
    const Matrix rows = truth.sample(20, seed).observations;
    data.insert(data.end(), rows.values().begin(), rows.values().end());
  }
  const Fit found =
      fit(Sequences(data, lengths), {.states = 4, .topology = Topology::left_right, .skips = 1});
  expect_near(parameter(found.model, "means"), {6, 0, 9, 3}, 0.4);
  expect_near(found.model.start(), {1, 0, 0, 0}, 0);
  EXPECT_EQ(found.model.transitions()(0, 3), 0);
  EXPECT_EQ(found.parameters, 5 + 8U);
}

TEST(Constraints, StationaryAndUniformStarts) {
  const Matrix data = simulate(two_levels(), 100);
  const Fit stationary = fit(data, {.states = 2, .start = Start::stationary});
  const Transitions& moves = stationary.model.transitions();
  EXPECT_NEAR(stationary.model.start()[0], moves(1, 0) / (moves(0, 1) + moves(1, 0)), 1e-12);
  EXPECT_EQ(stationary.parameters, 6U);
  expect_rising(stationary);
  expect_near(fit(data, {.states = 2, .start = Start::uniform}).model.start(), {0.5, 0.5}, 0);
}

TEST(Options, ContradictionsAreRefused) {
  const Values data{1, 2, 3, 4};
  const std::vector<FitOptions> refused{
      {.states = {3, 2}},
      {.states = 3, .init = two_levels()},
      {.states = 2, .estimation = {.frozen = {{"means", {true}}}}},
      {.init = two_levels(), .estimation = {.frozen = {{"rates", {true}}}}},
      {.states = 2, .start = Start::stationary, .topology = Topology::left_right},
      {.allowed = {{1, 1}, {0, 0}}},
      {.tied = {0, 2}},
      {.states = 2, .relevance = 10},
      {.states = 2, .estimation = {.priors = {{"mean", {1}}}}},
      {.states = 2, .effort = 0},
      {.states = 2, .tolerance = not_a_number},
  };
  for (const FitOptions& options : refused) EXPECT_THROW(fit(data, options), Error);
  for (const Values& unusable :
       {Values{}, Values{not_a_number}, Values{1, 2, 1e200}, Values{1e-200, 0}}) {
    EXPECT_THROW(fit(unusable), Error);
  }
  EXPECT_THROW(fit(Values{1e200, 2e200, 5e200}, {.emissions = {{"gamma"}}}), DataError);
  const std::vector<State> labels{0, 1, 2, 2};
  EXPECT_THROW(fit(Sequences(data).with_labels(labels), {.states = 2}), Error);
}

}  // namespace
}  // namespace onegin
