#include "inference/paths.hpp"

#include <fmt/core.h>

#include <functional>
#include <map>
#include <numeric>
#include <set>

#include "base/numbers.hpp"
#include "base/quantile.hpp"
#include "base/special.hpp"
#include "emissions/observed.hpp"
#include "onegin/error.hpp"
#include "onegin/families.hpp"
#include "onegin/hmm.hpp"
#include "support/checks.hpp"
#include "support/reference.hpp"

namespace onegin {
namespace {

using States = std::vector<State>;

void fill_distribution(std::span<double> row, Random& random) {
  for (double& value : row) value = random.uniform() < 0.3 ? 0 : random.uniform();
  row[random() % row.size()] = 0.5;
  const double total = sum(row);
  for (double& value : row) value /= total;
}

/// A model with zeros, and the log-likelihoods that are its data.
reference::Case random_case(std::size_t states, std::size_t rows, double spread, Random& random) {
  reference::Case made{
      std::vector<double>(states), Matrix::unset(states, states), {}, Matrix::unset(rows, states)};
  fill_distribution(made.start, random);
  for (std::size_t from = 0; from < states; ++from) {
    fill_distribution(made.transitions.row(from), random);
  }
  for (double& value : made.log_likelihoods.values()) value = spread * random.normal();
  return made;
}

Hmm model_of(const reference::Case& problem) {
  return {problem.start, problem.transitions, precomputed(problem.start.size())};
}

std::map<States, double> possible_paths(const reference::Case& problem) {
  std::map<States, double> paths;
  States path(problem.log_likelihoods.rows());
  for (std::size_t row = 0; row < path.size();) {
    const double log_probability = reference::log_probability(problem, path.data());
    if (log_probability > -infinity) paths[path] = log_probability;
    for (row = 0; row < path.size() && ++path[row] == std::ssize(problem.start); ++row)
      path[row] = 0;
  }
  return paths;
}

std::vector<double> falling(const std::map<States, double>& paths) {
  std::vector<double> logs;
  for (const auto& [path, log_probability] : paths) logs.push_back(log_probability);
  std::sort(logs.begin(), logs.end(), std::greater());
  return logs;
}

States states_of(const Path& path) { return {path.states.begin(), path.states.end()}; }

void expect_frequency(double seen, double draws, double probability) {
  EXPECT_NEAR(seen, draws * probability, 5 * std::sqrt(draws * probability) + 2);
}

TEST(BestPaths, MatchEnumeration) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    // With no spread, many paths tie.
    const reference::Case problem =
        random_case(1 + seed % 5, 1 + random() % 5, std::array{0., 1., 900.}[seed % 3], random);
    const std::map<States, double> all = possible_paths(problem);
    const std::vector<double> expected = falling(all);
    const std::size_t count = 1 + random() % (all.size() + 3);
    const std::vector<Path> paths = model_of(problem).best_paths(problem.log_likelihoods, count);
    ASSERT_EQ(paths.size(), std::min(count, all.size()));
    std::set<States> distinct;
    for (const Path& path : paths) {
      EXPECT_TRUE(close_to(path.log_probability, expected[distinct.size()], 1e-11));
      EXPECT_TRUE(close_to(path.log_probability, all.at(states_of(path)), 1e-11));
      ASSERT_TRUE(distinct.insert(states_of(path)).second);
    }
  }
}

TEST(BestPaths, RangeOverAllTheSequences) {
  Random random(1);
  const reference::Case whole = random_case(3, 7, 1, random);
  reference::Case first = whole;
  reference::Case second = whole;
  first.log_likelihoods = {3, 3, whole.log_likelihoods.values().first(9)};
  second.log_likelihoods = {4, 3, whole.log_likelihoods.values().last(12)};
  std::vector<double> expected;
  for (const double one : falling(possible_paths(first))) {
    for (const double other : falling(possible_paths(second))) expected.push_back(one + other);
  }
  std::sort(expected.begin(), expected.end(), std::greater());
  std::vector<double> found;
  const std::vector<std::size_t> lengths{3, 0, 4};
  for (const Path& path : model_of(whole).best_paths({whole.log_likelihoods, lengths}, 3000)) {
    found.push_back(path.log_probability);
  }
  EXPECT_TRUE(close_to(found, expected, 1e-12));
}

// Without memory the rows are independent, so the second best path changes the closest call alone.
TEST(Paths, CrossSlicesAndWindows) {
  constexpr std::size_t rows = 1'100'000;
  constexpr std::size_t states = 4;
  Random random(2);
  Matrix logs = Matrix::filled(rows, states, -50);
  States best(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    best[row] = static_cast<State>(random() % 3);
    logs(row, best[row]) = 0;
  }
  logs(10, 3) = -1;
  logs(rows - 10, 3) = -1.5;
  const Hmm model({0.25, 0.25, 0.25, 0.25}, Matrix::filled(states, states, 0.25),
                  precomputed(states));
  const std::vector<Path> paths = model.best_paths(logs, 4);
  for (std::size_t rank = 0; rank < 4; ++rank) {
    States expected = best;
    if (rank % 2 == 1) expected[10] = 3;
    if (rank >= 2) expected[rows - 10] = 3;
    EXPECT_TRUE(states_of(paths[rank]) == expected) << rank;
  }
  States drawn = states_of(model.sample_paths(logs, 1).front());
  drawn[10] = best[10];
  drawn[rows - 10] = best[rows - 10];
  EXPECT_TRUE(drawn == best);
}

TEST(SampledPaths, HaveThePosteriorOfEnumeration) {
  constexpr std::size_t draws = 4000;
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    const reference::Case problem = random_case(2 + seed % 2, 4, seed % 3 == 0 ? 900 : 1, random);
    const std::map<States, double> all = possible_paths(problem);
    std::map<States, double> seen;
    for (const Path& path : model_of(problem).sample_paths(problem.log_likelihoods, draws, seed)) {
      ASSERT_TRUE(close_to(path.log_probability, all.at(states_of(path)), 1e-11));
      ++seen[states_of(path)];
    }
    const double total = log_sum_exp(falling(all));
    for (const auto& [path, log] : all) expect_frequency(seen[path], draws, std::exp(log - total));
  }
}

// State 0 falls e^-3000 behind, and the later rows bring it level again.
TEST(SampledPaths, ReviveAStateThatUnderflowed) {
  constexpr std::size_t rows = 600;
  constexpr std::size_t draws = 2000;
  reference::Case problem{{0.5, 0.5}, {{1, 0}, {0, 1}}, {}, Matrix::filled(rows, 2, 0)};
  for (std::size_t row = 0; row < rows; ++row) {
    problem.log_likelihoods(row, row < rows / 2 ? 0 : 1) = -10;
  }
  problem.log_likelihoods(0, 1) = std::log(3);
  on_every_instruction_set([&] {
    double ones = 0;
    for (const Path& path : model_of(problem).sample_paths(problem.log_likelihoods, draws)) {
      ASSERT_EQ(path.states.front(), path.states.back());
      ones += path.states.front();
    }
    expect_frequency(ones, draws, 0.75);
  });
}

TEST(SampledPaths, HaveThePairsOfALongSequenceOnAnyThreads) {
  constexpr std::size_t draws = 200;
  Random random(3);
  const reference::Case problem = random_case(3, 5000, 0.5, random);
  const Hmm model = model_of(problem);
  const std::vector<Path> paths = model.sample_paths(problem.log_likelihoods, draws, 7, {1});
  EXPECT_TRUE(paths.back().states ==
              model.sample_paths(problem.log_likelihoods, draws, 7, {3}).back().states);
  const Matrix pairs = reference::recurse(problem).pairs;
  for (std::size_t row = 0; row < pairs.rows(); ++row) {
    std::array<double, 9> seen{};
    for (const Path& path : paths) ++seen.at(3 * path.states[row] + path.states[row + 1]);
    for (std::size_t pair = 0; pair < 9; ++pair)
      expect_frequency(seen.at(pair), draws, pairs(row, pair));
  }
}

/// Models with structure or silent states, whose last column of data may be a covariate.
std::vector<Hmm> expanded_models() {
  const EmissionsPtr emissions = gaussian({{0}, {1}}, {{1}, {2}});
  const std::vector<double> start{0.3, 0.7};
  const Transitions through_silence = Transitions::sparse(
      2,
      {{0, 0, 0.6}, {0, 2, 0.4}, {1, 0, 0.2}, {1, 1, 0.7}, {1, 3, 0.1}, {2, 1, 0.5}, {2, 3, 0.5}},
      2);
  return {{higher_order(std::array{0.1, 0.2, 0.3, 0.4},
                        {{0.9, 0.1}, {0.4, 0.6}, {0.2, 0.8}, {0.5, 0.5}}),
           emissions},
          {free_durations(start, {{0, 1}, {1, 0}}, {{0.2, 0.5, 0.3}, {0.6, 0.3, 0.1}}), emissions},
          {covariate_transitions(start, {{0, -1}, {0.5, 0}}, {{{0, 1}, {-2, 0}}}), emissions},
          {{0.3, 0, 0.7, 0}, through_silence, emissions}};
}

Matrix five_rows(std::size_t columns) {
  Random random(5);
  Matrix data = Matrix::unset(5, columns);
  for (double& value : data.values()) value = random.normal();
  return data;
}

TEST(Paths, OfExpandedModelsMatchEnumeration) {
  constexpr std::size_t draws = 3000;
  for (const Hmm& model : expanded_models()) {
    const Matrix data = five_rows(model.columns());
    std::map<States, double> all;
    for (State bits = 0; bits < 32; ++bits) {
      const States path{bits & 1, bits >> 1 & 1, bits >> 2 & 1, bits >> 3 & 1, bits >> 4};
      const double log = model.log_probability(data, path);
      if (log > -infinity) all[path] = log;
    }
    std::vector<double> found;
    for (const Path& path : model.best_paths(data, 100)) {
      found.push_back(path.log_probability);
      EXPECT_TRUE(close_to(path.log_probability, all.at(states_of(path)), 1e-11));
    }
    EXPECT_TRUE(close_to(found, falling(all), 1e-11));
    std::map<States, double> seen;
    for (const Path& path : model.sample_paths(data, draws)) ++seen[states_of(path)];
    const double total = model.log_likelihood(data);
    for (const auto& [path, log] : all) expect_frequency(seen[path], draws, std::exp(log - total));
  }
}

TEST(Residuals, OfExpandedModelsRestOnTheLabelsAndTheOtherRows) {
  const States labels{unlabelled, 1, unlabelled, unlabelled, unlabelled};
  for (const Hmm& model : expanded_models()) {
    const Matrix data = five_rows(model.columns());
    const Matrix residuals = model.residuals(Sequences(data).with_labels(labels));
    for (std::size_t row = 0; row < data.rows(); ++row) {
      Matrix without = data;
      without(row, 0) = not_a_number;
      const Matrix posteriors = model.posteriors(Sequences(without).with_labels(labels));
      EXPECT_NEAR(normal_cdf(residuals(row, 0)),
                  posteriors(row, 0) * normal_cdf(data(row, 0)) +
                      posteriors(row, 1) * normal_cdf((data(row, 0) - 1) / std::sqrt(2)),
                  1e-12);
    }
  }
}

TEST(Paths, NameTheStepOfAnImpossibleSequence) {
  const Hmm model({1, 0}, {{1, 0}, {0, 1}}, categorical({{1, 0}, {0, 1}}));
  const std::vector<double> data{0, 0, 1};
  EXPECT_THROW(model.best_paths(data, 2), ImpossibleSequence);
  EXPECT_THROW(model.sample_paths(data, 2), ImpossibleSequence);
  EXPECT_THROW(model.residuals(data), ImpossibleSequence);
}

TEST(Predictions, ArePosteriorsWithTheRowLeftOut) {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    const std::size_t rows = seed % 2 == 0 ? 6 : 3000;
    const reference::Case problem = random_case(3, rows, seed % 3 == 0 ? 900 : 1, random);
    const Hmm model = model_of(problem);
    const Sequences data(problem.log_likelihoods);
    const Observed observed(*model.emissions(), data);
    const inference::Problem posed = observed.problem(model.start(), model.transitions(), 0);
    Matrix earlier = Matrix::unset(rows, 3);
    Matrix others = Matrix::unset(rows, 3);
    predict(posed, inference::Given::earlier_rows, earlier.values().data());
    predict(posed, inference::Given::other_rows, others.values().data());
    for (const std::size_t row : {std::size_t{0}, rows / 3, rows / 2, rows - 1}) {
      reference::Case without = problem;
      for (double& value : without.log_likelihoods.row(row)) value = 0;
      const reference::Answers expected = reference::recurse(without);
      for (const auto logs : {earlier.row(row), others.row(row)}) {
        const double total = log_sum_exp(logs);
        for (double& value : logs) value = std::exp(value - total);
      }
      EXPECT_TRUE(close_to(earlier.row(row), expected.filtered.row(row), 1e-9));
      EXPECT_TRUE(close_to(others.row(row), expected.posteriors.row(row), 1e-9));
    }
  }
}

TEST(Residuals, AreZScoresUnderOneNormalState) {
  const Hmm model({1}, {{1}}, gaussian({{10}}, {{4}}));
  const Matrix residuals = model.residuals(std::vector<double>{10, 13, -4, 1e6, not_a_number});
  EXPECT_TRUE(close_to(residuals.values().first(3), std::array{0.0, 1.5, -7.0}, 1e-12));
  EXPECT_NEAR(residuals(3, 0), 8.2095, 1e-4);
  EXPECT_TRUE(std::isnan(residuals(4, 0)));
}

TEST(Residuals, PutACountInTheMiddleOfItsStep) {
  const Matrix residuals = Hmm({1}, {{1}}, poisson({{2}})).residuals(std::vector<double>{0, 1});
  EXPECT_NEAR(normal_cdf(residuals(0, 0)), 0.5 * std::exp(-2), 1e-14);
  EXPECT_NEAR(normal_cdf(residuals(1, 0)), 2 * std::exp(-2), 1e-14);
}

TEST(Residuals, AreStandardNormalUnderTheTrueModel) {
  const Hmm model({0.5, 0.5}, {{0.9, 0.1}, {0.2, 0.8}}, poisson({{0.5}, {4}}));
  const Sample sample = model.sample(20000, 4);
  for (const bool forecast : {false, true}) {
    Matrix residuals = model.residuals(sample.observations, {forecast, true, 4});
    std::sort(residuals.values().begin(), residuals.values().end());
    for (const double probability : {0.02, 0.2, 0.5, 0.8, 0.98}) {
      EXPECT_NEAR(sample_quantile(residuals.values(), probability), normal_quantile(probability),
                  0.06);
    }
  }
}

}  // namespace
}  // namespace onegin
