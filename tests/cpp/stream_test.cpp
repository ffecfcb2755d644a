#include "onegin/stream.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "base/numbers.hpp"
#include "onegin/error.hpp"
#include "onegin/forecast.hpp"
#include "onegin/online.hpp"
#include "onegin/regression.hpp"
#include "onegin/streams.hpp"
#include "support/checks.hpp"

// The batch recursions, which are checked against enumeration, are the reference for the live ones.

namespace onegin {
namespace {

const std::vector<double> start = {0.6, 0.4};
const Matrix sticky = {{0.9, 0.1}, {0.2, 0.8}};

EmissionsPtr normals(double apart = 2) { return gaussian({{0}, {apart}}, {{1}, {0.7}}); }
Hmm lagged() { return {start, sticky, regression(normals(), {{{0.5, -0.2}}, {{-0.3, 0.1}}}, 2)}; }

std::vector<Hmm> models() {
  const Transitions through_silence = Transitions::sparse(2,
                                                          {{0, 0, 0.7},
                                                           {0, 2, 0.3},
                                                           {1, 1, 0.699},
                                                           {1, 2, 0.3},
                                                           {1, 3, 0.001},
                                                           {2, 0, 0.4},
                                                           {2, 1, 0.6}},
                                                          2);
  return {
      {start, sticky, normals()},
      {start, Matrix{{0.99, 0.01}, {0, 1}}, normals(25)},
      {start, Matrix{{1, 1e-250}, {1e-250, 1}}, normals(40)},
      lagged(),
      {{0.3, 0, 0.7, 0}, through_silence, normals()},
      {poisson_durations(start, {{0, 1}, {1, 0}}, std::vector<double>{3, 6}), normals()},
      {covariate_transitions(start, {{0, -2}, {-1, 0}}, {{{0, 1}, {-1, 0}}}), normals()},
      {mean_adjusted(start, sticky, {{0.5, -0.2}}), normals()},
  };
}

/// Rows that switch between two levels whatever the model says, with one missing.
Matrix rows_for(const Hmm& model, std::size_t count = 90) {
  const Matrix levels = Hmm(start, sticky, model.emissions()).sample(count, 3).observations;
  Matrix rows = Matrix::unset(count, model.columns());
  for (std::size_t row = 0; row < count; ++row) {
    rows.row(row).back() = std::sin(static_cast<double>(row));
    rows(row, 0) = row == 20 ? not_a_number : levels(row, 0);
  }
  return rows;
}

Matrix first_rows(const Matrix& rows, std::size_t count) {
  return {count, rows.columns(), rows.values().first(count * rows.columns())};
}

template <class Check>
void for_each_model(Check check) {
  std::size_t index = 0;
  for (const Hmm& model : models()) {
    SCOPED_TRACE(index++);
    const Matrix rows = rows_for(model);
    on_every_instruction_set([&] { check(model, rows); });
  }
}

Follower resumed(const Follower& follower) {
  return resume_follower(stream_of(follower).model(), state_to_json(follower));
}

TEST(Stream, EqualsTheBatchFilterThroughEveryResumption) {
  for_each_model([](const Hmm& model, const Matrix& rows) {
    const Matrix expected = model.filter(rows);
    Stream stream(model);
    const Filtered pushed = Stream(model).push(rows);
    EXPECT_TRUE(close_to(pushed.probabilities.values(), expected.values(), 1e-10));
    for (std::size_t row = 0; row < rows.rows(); ++row) {
      ASSERT_TRUE(close_to(stream.step(rows.row(row)), pushed.log_likelihoods[row], 1e-12));
      ASSERT_TRUE(close_to(stream.probabilities(), expected.row(row), 1e-10));
      stream = Stream(model, stream.state());
    }
    if (!model.expansion().end.empty()) return;
    EXPECT_TRUE(close_to(stream.log_likelihood(), model.log_likelihood(rows), 1e-11));
  });
}

TEST(Stream, EqualsTheBatchFilterWhereAFamilyEvaluatesALoneRow) {
  for (const EmissionsPtr& emissions : {categorical({{0.5, 0.5, 0}, {1e-200, 0.4, 0.6}}),
                                        gaussian({{0, 5}, {2, 4}}, {{1, 3}, {0.5, 2}})}) {
    const Hmm model(start, sticky, emissions);
    Matrix rows = model.sample(50, 1).observations;
    rows(20, 0) = not_a_number;
    on_every_instruction_set([&] {
      Stream stream(model);
      for (std::size_t row = 0; row < rows.rows(); ++row) stream.step(rows.row(row));
      EXPECT_TRUE(close_to(stream.probabilities(), model.filter(rows).values().last(2), 1e-12));
      EXPECT_TRUE(close_to(stream.log_likelihood(), model.log_likelihood(rows), 1e-12));
      EXPECT_THROW(stream.step(std::vector(rows.columns(), infinity)), DataError);
    });
  }
}

TEST(Stream, IsUnchangedByARowThatItRefuses) {
  Stream stream(Hmm({1, 0}, sticky, categorical({{0.5, 0.5, 0}, {0, 0.5, 0.5}})));
  EXPECT_THROW(stream.step(std::vector<double>{2}), ImpossibleSequence);
  EXPECT_THROW(stream.push(std::vector<double>{0, 1, 7}), DataError);
  EXPECT_TRUE(close_to(stream.step(std::vector<double>{0}), std::log(0.5), 1e-15));
  EXPECT_EQ(stream.state().steps, 1);
  EXPECT_THROW(Stream(lagged(), stream.state()), Error);
}

TEST(Smoother, EqualsThePosteriorsOfTheRowsSoFar) {
  for_each_model([](const Hmm& model, const Matrix& rows) {
    constexpr std::size_t lag = 4;
    Smoother smoother(Stream(model), lag);
    for (std::size_t row = 0; row < rows.rows(); ++row) {
      const Matrix answer = smoother.step(rows.row(row));
      smoother = std::get<Smoother>(resumed(smoother));
      ASSERT_EQ(answer.rows(), row < lag ? 0 : 1);
      if (row < lag || !model.expansion().end.empty()) continue;
      const Matrix expected = model.posteriors(first_rows(rows, row + 1));
      ASSERT_TRUE(close_to(answer.values(), expected.row(row - lag), 1e-9));
    }
    EXPECT_TRUE(
        close_to(smoother.rest().values(), model.posteriors(rows).values().last(2 * lag), 1e-9));
  });
}

TEST(Decoder, GivesTheBestPathBeforeTheEnd) {
  for_each_model([](const Hmm& model, const Matrix& rows) {
    Decoder decoder{Stream(model)};
    Buffer<State> path;
    for (std::size_t row = 0; row < rows.rows(); ++row) {
      for (const State state : decoder.step(rows.row(row))) path.push_back(state);
      decoder = std::get<Decoder>(resumed(decoder));
    }
    EXPECT_TRUE(!path.empty() || model.transitions()(1, 0) == 0);
    for (const State state : decoder.rest()) path.push_back(state);
    EXPECT_TRUE(close_to(model.log_probability(rows, path),
                         model.log_probability(rows, model.viterbi(rows).states), 1e-12));
  });
}

TEST(Decoder, WaitsNoLongerThanItsBound) {
  const Hmm model(start, Matrix{{1, 0}, {0, 1}}, normals());
  Decoder decoder(Stream(model), 5);
  for (std::size_t row = 0; row < 20; ++row) {
    EXPECT_EQ(decoder.step(std::vector<double>{2}), std::vector<State>(row < 5 ? 0 : 1, 1));
  }
}

TEST(Forecast, MixesTheStatesExactly) {
  Stream stream(Hmm({1, 0}, sticky, product({normals(), categorical({{0.9, 0.1}, {0.3, 0.7}})})));
  stream.step(std::vector<double>{0, 0});
  const Forecast ahead = forecast(stream, {.steps = 2, .quantiles = {0.3}});
  EXPECT_TRUE(close_to(ahead.states.values(), std::vector{0.9, 0.1, 0.83, 0.17}, 1e-14));
  EXPECT_TRUE(close_to(ahead.columns[0].means, std::vector{0.2, 0.34}, 1e-14));
  EXPECT_TRUE(close_to(ahead.columns[1].probabilities(0, 0), 0.84, 1e-14));
  const double value = ahead.columns[0].quantiles(0, 0);
  EXPECT_TRUE(close_to(
      0.45 * std::erfc(-value / std::sqrt(2)) + 0.05 * std::erfc((2 - value) / std::sqrt(1.4)), 0.3,
      1e-14));
}

TEST(Forecast, IntervalsCoverAsOftenAsTheySay) {
  for (const Hmm& model : {models()[0], lagged(), models()[5], models()[7]}) {
    constexpr std::size_t trials = 1500;
    constexpr std::size_t steps = 3;
    const Matrix rows = model.sample(trials + steps, 5).observations;
    Stream stream(model);
    std::vector<double> coverage(steps);
    for (std::size_t row = 0; row < trials; ++row) {
      stream.step(rows.row(row));
      const Matrix limits =
          forecast(stream, {.steps = steps, .quantiles = {0.1, 0.9}, .draws = 300, .seed = row})
              .columns[0]
              .quantiles;
      for (std::size_t step = 0; step < steps; ++step) {
        const double value = rows(row + 1 + step, 0);
        if (value > limits(step, 0) && value <= limits(step, 1)) coverage[step] += 1.0 / trials;
      }
    }
    EXPECT_TRUE(close_to(coverage, std::vector(steps, 0.8), 0.04));
  }
}

TEST(OnlineFit, AddsAWholeSequenceAsOneStepOfEm) {
  const Hmm model = models()[0];
  const Matrix rows = model.sample(300, 1).observations;
  OnlineFit fit(model, {.prior_rows = 0});
  fit.add(rows);
  EXPECT_EQ(fit.model().emissions()->describe(),
            model.reestimate(model.statistics(rows)).emissions()->describe());
}

TEST(OnlineFit, ScoresItsBatchesAsOneSequenceThroughEveryResumption) {
  for (const Hmm& model : {models()[0], lagged()}) {
    OnlineOptions options{.batch = 1};
    options.estimation.frozen = {{"start", {true}}, {"transitions", {true}}};
    for (const char* name : {"means", "intercepts", "variances", "slopes"})
      options.estimation.frozen[name] = {true};
    const Matrix rows = rows_for(model);
    LiveFit live{OnlineFit(model, options)};
    for (std::size_t row = 0; row < rows.rows(); ++row) {
      live.fit.push(rows.row(row));
      live.resume(live.to_json());
    }
    live.fit.finish();
    EXPECT_TRUE(close_to(live.fit.log_likelihood(), model.log_likelihood(rows), 1e-11));
  }
}

TEST(OnlineFit, FollowsDriftAndKeepsItsStatesApart) {
  for (const Hmm& model : {models()[0], models()[5]}) {
    OnlineFit fit(model);
    for (const double apart : {3, 4, 5})
      fit.push(model.with(normals(apart)).sample(6000, 2).observations);
    fit.finish();
    EXPECT_EQ(fit.rows(), 18000);
    EXPECT_NEAR(fit.model().emissions()->moments(0, 0).mean, 0, 0.1);
    EXPECT_NEAR(fit.model().emissions()->moments(1, 0).mean, 5, 0.1);
  }
}

}  // namespace
}  // namespace onegin
