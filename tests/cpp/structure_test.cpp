#include "onegin/structure.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <map>
#include <numbers>

#include "base/numbers.hpp"
#include "onegin/builder.hpp"
#include "onegin/error.hpp"
#include "onegin/families.hpp"
#include "onegin/random.hpp"
#include "support/checks.hpp"

namespace onegin {
namespace {

using States = std::vector<std::size_t>;
/// The probability of a path, written straight from the definition of a model.
using PathLaw = std::function<double(const States&)>;

Matrix random_rows(std::size_t rows, std::size_t columns, std::uint64_t seed) {
  Random random(seed);
  Matrix table = Matrix::unset(rows, columns);
  for (std::size_t row = 0; row < rows; ++row) {
    for (double& value : table.row(row)) value = 0.05 + std::pow(random.uniform(), 2);
    const double total = sum(table.row(row));
    for (double& value : table.row(row)) value /= total;
  }
  return table;
}

std::vector<double> random_start(std::size_t states, std::uint64_t seed) {
  const Matrix row = random_rows(1, states, seed);
  return {row.values().begin(), row.values().end()};
}

/// State k has mean k and variance 1.
EmissionsPtr ladder(std::size_t states) {
  Matrix means = Matrix::unset(states, 1);
  std::iota(means.values().begin(), means.values().end(), 0);
  return gaussian(means, Matrix::filled(states, 1, 1));
}

double standard_density(double value) {
  return std::exp(-value * value / 2) / std::sqrt(2 * std::numbers::pi);
}

Matrix random_data(std::size_t rows, std::size_t columns) {
  Random random(rows);
  Matrix data = Matrix::unset(rows, columns);
  for (double& value : data.values()) value = 1 + random.normal();
  return data;
}

void for_each_path(std::size_t states, std::size_t rows,
                   const std::function<void(const States&)>& visit) {
  States path(rows);
  for (std::size_t row = 0; row < rows;) {
    visit(path);
    for (row = 0; row < rows && ++path[row] == states; ++row) path[row] = 0;
  }
}

PathLaw with_ladder(const PathLaw& law, const Matrix& data) {
  return [law, &data](const States& path) {
    double weight = law(path);
    for (std::size_t row = 0; row < path.size(); ++row) {
      weight *= standard_density(data(row, 0) - static_cast<double>(path[row]));
    }
    return weight;
  };
}

/// `joint` is the probability of a path and the data together.
void check_by_enumeration(const Hmm& model, const Matrix& data, const PathLaw& joint,
                          bool single_routes = true) {
  const std::size_t states = model.states();
  Matrix posteriors = Matrix::filled(data.rows(), states, 0);
  Matrix pairs = Matrix::filled(data.rows() - 1, states * states, 0);
  double total = 0;
  double best = 0;
  for_each_path(states, data.rows(), [&](const States& path) { total += joint(path); });
  for_each_path(states, data.rows(), [&](const States& path) {
    const double weight = joint(path);
    best = std::max(best, weight);
    for (std::size_t row = 0; row < path.size(); ++row) {
      posteriors(row, path[row]) += weight / total;
      if (row > 0) pairs(row - 1, path[row - 1] * states + path[row]) += weight / total;
    }
  });
  EXPECT_TRUE(close_to(model.log_likelihood(data), std::log(total), 1e-11));
  EXPECT_TRUE(close_to(model.posteriors(data).values(), posteriors.values(), 1e-11));
  EXPECT_TRUE(close_to(model.pair_posteriors(data).values(), pairs.values(), 1e-11));
  const Path path = model.viterbi(data);
  const double found = std::log(joint({path.states.begin(), path.states.end()}));
  EXPECT_TRUE(close_to(model.log_probability(data, path.states), found, 1e-11));
  if (!single_routes) return;
  EXPECT_TRUE(close_to(found, std::log(best), 1e-11));
  EXPECT_TRUE(close_to(path.log_probability, found, 1e-11));
  EXPECT_TRUE(
      close_to(model.filter(data).row(data.rows() - 1), posteriors.row(data.rows() - 1), 1e-11));
}

void check_samples(const Hmm& model, const PathLaw& law, std::size_t rows,
                   const Matrix& given = {}) {
  constexpr int draws = 4000;
  std::map<States, double> seen;
  for (int seed = 0; seed < draws; ++seed) {
    const Sample sample = model.sample(rows, seed, given);
    seen[{sample.states.begin(), sample.states.end()}] += 1;
  }
  for_each_path(model.states(), rows, [&](const States& path) {
    const double expected = draws * law(path);
    EXPECT_NEAR(seen[path], expected, 5 * std::sqrt(expected));
  });
}

/// EM on short and long sequences must never lose, and must gain.
void check_training(Hmm model, const Matrix& data) {
  const std::vector<std::size_t> lengths{1, 2, 3, 1, 9, data.rows() - 16};
  const Sequences sequences(data, lengths);
  const double first = model.log_likelihood(sequences);
  double reached = first;
  for (int iteration = 0; iteration < 25; ++iteration) {
    model = model.reestimate(model.statistics(sequences));
    const double next = model.log_likelihood(sequences);
    ASSERT_GE(next, reached - 1e-9) << "iteration " << iteration;
    reached = next;
  }
  EXPECT_GT(reached, first + 1);
}

void check_structure(const StructurePtr& structure, const PathLaw& law, std::size_t rows) {
  const Hmm model(structure, ladder(structure->states()));
  for (const std::size_t length : {std::size_t{1}, std::size_t{2}, rows}) {
    const Matrix data = random_data(length, 1);
    check_by_enumeration(model, data, with_ladder(law, data));
  }
  check_samples(model, law, 3);
  check_training(model, model.sample(300, 1).observations);
  EXPECT_EQ(make_structure(structure->describe())->describe(), structure->describe());
}

template <class Action>
std::string refusal(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "nothing was refused";
}

#define EXPECT_REFUSED(action, words) \
  EXPECT_PRED_FORMAT2(testing::IsSubstring, words, refusal([&] { action; }))

TEST(Structure, HigherOrder) {
  const std::vector<double> start = random_start(27, 1);
  const Matrix table = random_rows(27, 3, 2);
  const PathLaw law = [&](const States& path) {
    double weight = 0;
    for_each_path(3, 3, [&](const States& first) {
      const bool agrees =
          std::equal(first.begin(), first.begin() + std::min(3L, std::ssize(path)), path.begin());
      if (agrees) weight += start[9 * first[0] + 3 * first[1] + first[2]];
    });
    for (std::size_t row = 3; row < path.size(); ++row) {
      weight *= table(9 * path[row - 3] + 3 * path[row - 2] + path[row - 1], path[row]);
    }
    return weight;
  };
  check_structure(higher_order(start, table), law, 6);
  EXPECT_REFUSED(higher_order(random_start(4, 1), random_rows(4, 3, 1)), "a power of the 3 states");
}

const Matrix switches{{0, 0.3, 0.7}, {0.6, 0, 0.4}, {1, 0, 0}};

PathLaw semi_markov(const std::vector<double>& start,
                    const std::function<double(std::size_t, double)>& chance_of_lasting) {
  return [=](const States& path) {
    double weight = start[path[0]];
    double rows = 1;
    for (std::size_t row = 1; row < path.size(); ++row, ++rows) {
      if (path[row] == path[row - 1]) continue;
      weight *= chance_of_lasting(path[row - 1], rows) * switches(path[row - 1], path[row]);
      rows = 0;
    }
    double survival = 0;
    for (int more = 0; more < 150; ++more) survival += chance_of_lasting(path.back(), rows + more);
    return weight * survival;
  };
}

TEST(Structure, Durations) {
  const std::vector<double> start = random_start(3, 3);
  const std::vector<double> rates{0.4, 2, 5};
  const std::vector<double> sizes{0.5, 3, 20};
  const Matrix table{{0.2, 0, 0.8, 0}, {0.1, 0.2, 0.3, 0.4}, {0, 1, 0, 0}};
  const auto poisson = [&](std::size_t state, double rows) {
    return std::pow(rates[state], rows - 1) * std::exp(-rates[state] - std::lgamma(rows));
  };
  const auto negative_binomial = [&](std::size_t state, double rows) {
    const double size = sizes[state];
    const double chance = size / (size + rates[state]);
    return std::exp(std::lgamma(rows - 1 + size) - std::lgamma(size) - std::lgamma(rows)) *
           std::pow(chance, size) * std::pow(1 - chance, rows - 1);
  };
  const auto free = [&](std::size_t state, double rows) {
    return rows > 4 ? 0 : table(state, static_cast<std::size_t>(rows) - 1);
  };
  check_structure(poisson_durations(start, switches, rates), semi_markov(start, poisson), 6);
  check_structure(negative_binomial_durations(start, switches, rates, sizes),
                  semi_markov(start, negative_binomial), 6);
  check_structure(free_durations(start, switches, table), semi_markov(start, free), 7);
  EXPECT_REFUSED(poisson_durations(start, random_rows(3, 3, 1), rates), "with durations it is 0");
  EXPECT_REFUSED(poisson_durations(start, switches, std::vector{1.0, 1.0, 1e5}), "too large");
}

TEST(Structure, GeometricDurationsAreAPlainChainOnLongData) {
  const std::vector<double> start{0.3, 0.7};
  const Hmm plain(start, {{0.75, 0.25}, {0.1, 0.9}}, ladder(2));
  const Hmm aged(negative_binomial_durations(start, {{0, 1}, {1, 0}}, std::vector{3.0, 9.0},
                                             std::vector{1.0, 1.0}),
                 ladder(2));
  const Matrix data = plain.sample(6000, 1).observations;
  for (const std::vector<std::size_t>& lengths : {States{6000}, States(40, 150)}) {
    const Sequences sequences(data, lengths);
    EXPECT_TRUE(close_to(aged.log_likelihood(sequences), plain.log_likelihood(sequences), 1e-11));
    EXPECT_TRUE(
        close_to(aged.posteriors(sequences).values(), plain.posteriors(sequences).values(), 1e-9));
    EXPECT_TRUE(close_to(aged.filter(sequences).values(), plain.filter(sequences).values(), 1e-9));
    EXPECT_EQ(aged.viterbi(sequences).states, plain.viterbi(sequences).states);
  }
}

TEST(Structure, Covariates) {
  const std::vector<double> start = random_start(3, 4);
  const Matrix intercepts{{0, -1, 0.5}, {1, 0, -2}, {0.3, 0.2, 0.1}};
  const std::vector<Matrix> slopes{{{0, 1, -1}, {2, 0, 0.5}, {-1, 1, 0}},
                                   {{0, 0.2, 0.1}, {-3, 0, 1}, {0.5, 0, 0}}};
  Matrix data = random_data(6, 3);
  data(2, 1) = not_a_number;
  const PathLaw law = [&](const States& path) {
    double weight = start[path[0]];
    for (std::size_t row = 1; row < path.size(); ++row) {
      const auto odds = [&, from = path[row - 1]](std::size_t to) {
        return std::exp(intercepts(from, to) + slopes[0](from, to) * (row == 2 ? 0 : data(row, 1)) +
                        slopes[1](from, to) * data(row, 2));
      };
      weight *= odds(path[row]) / (odds(0) + odds(1) + odds(2));
    }
    return weight;
  };
  const Hmm model(covariate_transitions(start, intercepts, slopes), ladder(3));
  on_every_instruction_set([&] { check_by_enumeration(model, data, with_ladder(law, data)); });
  check_samples(model, law, 3, {{0, 0}, {data(1, 1), data(1, 2)}, {not_a_number, data(2, 2)}});
  check_training(model, model.sample(300, 1, random_data(300, 2)).observations);
  EXPECT_REFUSED(model.sample(5), "2 given columns");
}

TEST(Structure, FactorialAndCoupledChains) {
  const States sizes{2, 3, 2};
  for (const std::vector<States>& parents :
       {std::vector<States>{{0}, {1}, {2}}, {{2, 0}, {0, 1}, {1}}, {{0, 1, 2}, {2}, {2, 1, 0}}}) {
    std::vector<HiddenChain> chains;
    for (std::size_t chain = 0; chain < 3; ++chain) {
      std::size_t rows = 1;
      for (const std::size_t parent : parents[chain]) rows *= sizes[parent];
      chains.push_back({random_start(sizes[chain], chain),
                        random_rows(rows, sizes[chain], 7 + chain), parents[chain]});
    }
    const PathLaw law = [&](const States& path) {
      const auto split = [](std::size_t state) {
        return States{state / 6, state / 2 % 3, state % 2};
      };
      double weight = 1;
      for (std::size_t chain = 0; chain < 3; ++chain) {
        weight *= chains[chain].start[split(path[0])[chain]];
        for (std::size_t row = 1; row < path.size(); ++row) {
          std::size_t history = 0;
          for (const std::size_t parent : parents[chain]) {
            history = history * sizes[parent] + split(path[row - 1])[parent];
          }
          weight *= chains[chain].transitions(history, split(path[row])[chain]);
        }
      }
      return weight;
    };
    const Hmm model(hidden_chains(chains), ladder(12));
    const Matrix data = random_data(3, 1);
    check_by_enumeration(model, data, with_ladder(law, data));
    check_samples(model, law, 2);
    const Hmm separate = model.with(separate_emissions({ladder(2), ladder(3), ladder(2)}));
    check_training(separate, separate.sample(300, 1).observations);
  }
}

TEST(Structure, AFactorialStepNeverFormsTheProduct) {
  const std::vector chains(6, HiddenChain{random_start(3, 1), random_rows(3, 3, 2)});
  const Hmm model(hidden_chains(chains), ladder(729));
  EXPECT_EQ(model.expansion().transitions.weights().size(), 6 * 729 * 3);
}

/// Its silent states are given against the order of their moves.
Builder skipping() {
  Builder builder;
  builder.state("a").state("b").silent("end").silent("late").silent("early");
  builder.start("early", 0.6).start("a", 0.4);
  builder.move("early", "late", 0.5).move("early", "a", 0.2).move("early", "b", 0.3);
  builder.move("late", "b", 0.9).move("late", "end", 0.1);
  builder.move("a", "a", 0.5).move("a", "early", 0.5);
  return builder.move("b", "a", 0.6).move("b", "late", 0.3).move("b", "end", 0.1);
}

TEST(Builder, SilentStatesAndEnds) {
  const Hmm model = skipping().build(ladder(2));
  // From "early": a with 0.2, b with 0.75 and the end with 0.05.
  const std::vector start{0.4 + 0.6 * 0.2, 0.6 * 0.75};
  const Matrix closed{{0.5 + 0.5 * 0.2, 0.5 * 0.75, 0.5 * 0.05}, {0.6, 0.3 * 0.9, 0.1 + 0.3 * 0.1}};
  const PathLaw law = [&](const States& path) {
    double weight = start[path[0]] * closed(path.back(), 2);
    for (std::size_t row = 1; row < path.size(); ++row) weight *= closed(path[row - 1], path[row]);
    return weight;
  };
  const Matrix data = random_data(7, 1);
  check_by_enumeration(model, data, with_ladder(law, data), false);
  check_training(model, random_data(200, 1));

  const std::vector<double> one{1};
  EXPECT_TRUE(close_to(model.viterbi(one).log_probability,
                       std::log(0.6 * 0.5 * 0.9 * standard_density(0) * 0.1), 1e-12));
  double single = 0;
  for (int seed = 0; seed < 4000; ++seed)
    single += model.sample(99, seed).states.size() == 1 ? 1 : 0;
  EXPECT_NEAR(single / 4000, (law({0}) + law({1})) / 0.97, 0.02);
}

TEST(Builder, TrainingCountsTheMovesBeforeAndAfterTheRows) {
  const Hmm model = skipping().build(ladder(2));
  const std::vector<double> data{0.5};
  const std::vector<State> in_b{1};
  const Hmm next = model.reestimate(model.statistics(Sequences(data).with_labels(in_b)),
                                    {.frozen = {{"means", {true}}, {"variances", {true}}}});
  ASSERT_EQ(next.schema().silent, (std::vector<std::string>{"early", "late", "end"}));
  EXPECT_DOUBLE_EQ(next.start()[2], 1);
  EXPECT_DOUBLE_EQ(next.transitions()(2, 3), 0.45 / 0.75);
  EXPECT_DOUBLE_EQ(next.transitions()(1, 4), 0.1 / 0.13);
  EXPECT_DOUBLE_EQ(next.transitions()(3, 1), 0.6 / (0.6 + 0.03 / 0.13));
}

TEST(Builder, Refusals) {
  Builder cycle;
  cycle.state("a").silent("x").silent("y").silent("z").start("a").move("a", "x");
  cycle.move("x", "y").move("y", "x", 0.5).move("y", "z", 0.5).move("z", "a");
  EXPECT_REFUSED(cycle.build(ladder(1)), R"("x" -> "y")");
  EXPECT_REFUSED(skipping().move("b", "c").build(ladder(2)), "no state \"c\"");
  EXPECT_REFUSED(skipping().move("b", "b", 0.5).build(ladder(2)), "from \"b\" sum to 1.5");
  EXPECT_REFUSED(in_loop(skipping().build(ladder(2)), 0.5), "form a cycle");
  const Hmm endless({1}, {{1}}, ladder(1));
  EXPECT_REFUSED(in_series({{"first", endless}, {"second", endless}}), "\"first\" has no end");
  EXPECT_REFUSED(in_parallel({{"a", endless}, {"b", endless.with(poisson({{1}}))}}),
                 "cannot be joined");
}

TEST(Builder, SeriesParallelAndLoop) {
  const Hmm first = with_end(Hmm({1, 0}, {{0.5, 0.5}, {0, 1}}, ladder(2)), std::vector{0.0, 0.3});
  const Hmm second =
      with_end(Hmm({0.2, 0.3, 0.5}, random_rows(3, 3, 1), ladder(3)), std::vector{0.1, 0.2, 0.3});
  const Matrix data = random_data(6, 1);
  const auto part = [&](const Hmm& model, std::size_t from, std::size_t to) {
    return std::exp(model.log_likelihood(data.values().subspan(from, to - from)));
  };
  const Hmm either = in_parallel({{"one", first, 1}, {"two", second, 3}});
  const Hmm both = in_series({{"one", first}, {"two", second}});
  EXPECT_EQ(both.schema().states[2], "two.0");
  EXPECT_TRUE(
      close_to(part(either, 0, 6) / (part(first, 0, 6) + 3 * part(second, 0, 6)), 0.25, 1e-12));

  double in_turn = 0;
  std::vector<double> words{1};  // The weight of a word's beginning at each row.
  for (std::size_t to = 1; to <= 6; ++to) {
    if (to < 6) in_turn += part(first, 0, to) * part(second, to, 6);
    words.push_back(0);
    for (std::size_t from = 0; from < to; ++from) {
      words[to] += words[from] * part(either, from, to) * (to < 6 ? 0.8 : 0.2);
    }
  }
  EXPECT_TRUE(close_to(part(both, 0, 6) / in_turn, 1, 1e-12));
  EXPECT_TRUE(close_to(part(in_loop(either, 0.8), 0, 6) / words[6], 1, 1e-12));
  EXPECT_EQ(part(both, 0, 2), 0);
  EXPECT_THROW(both.viterbi(data.values().first(2)), ImpossibleSequence);
}

}  // namespace
}  // namespace onegin
