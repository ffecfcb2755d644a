#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/numbers.hpp"
#include "emissions/observed.hpp"
#include "onegin/onegin.hpp"
#include "onegin/random.hpp"
#include "support/checks.hpp"
#include "support/reference.hpp"

namespace onegin {
namespace {

enum class Chain { mixing, sticky, frozen, periodic, left_right, blocks, sparse, tiny, count };
enum class Signal { weak, plain, sharp, outliers, zeros, patchy, count };

std::size_t below(Random& random, std::size_t limit) { return random() % limit; }

void normalise(std::span<double> weights) {
  const double total = sum(weights);
  for (double& weight : weights) weight /= total;
}

double draw_move(Random& random, Chain chain, std::size_t from, std::size_t to,
                 std::size_t states) {
  const double any = 0.05 + random.uniform();
  const bool next = to == (from + 1) % states;
  switch (chain) {
    case Chain::sticky:
      return from == to ? 1 : 1e-4 * any;
    case Chain::frozen:
      return from == to ? 1 : 0;
    case Chain::periodic:
      return next ? 1 : 0;
    case Chain::left_right:
      return from == to ? 20 : to == from + 1 ? any : 0;
    case Chain::blocks:
      return from % 2 == to % 2 ? any : 0;
    case Chain::sparse:
      return next || below(random, states) < 2 ? any : 0;
    case Chain::tiny:
      return from == to ? 1 : std::pow(10, -320 * random.uniform());
    default:
      return any;
  }
}

double draw_log_likelihood(Random& random, Signal signal, std::size_t step) {
  const double noise = random.normal();
  switch (signal) {
    case Signal::weak:
      return 0.01 * noise - 1;
    case Signal::sharp:
      return 300 * noise;
    case Signal::outliers:
      return below(random, 200) == 0 ? -5000 * std::abs(noise) : noise;
    case Signal::zeros:
      return below(random, 40) == 0 ? -infinity : noise;
    case Signal::patchy:  // Long silences, which spoil some seams and not others.
      return step % 2500 < 1900 ? 4 * noise : 0;
    default:
      return 2 * noise;
  }
}

/// A chain, and sequences whose values are the log-likelihoods themselves.
struct Trial {
  Trial(Random& random, std::size_t states, std::vector<std::size_t> sequence_lengths)
      : lengths(std::move(sequence_lengths)), start(states), moves(Matrix::unset(states, states)) {
    const auto chain = static_cast<Chain>(below(random, static_cast<std::size_t>(Chain::count)));
    const auto signal = static_cast<Signal>(below(random, static_cast<std::size_t>(Signal::count)));
    name = "chain " + std::to_string(static_cast<int>(chain)) + ", signal " +
           std::to_string(static_cast<int>(signal)) + ", states " + std::to_string(states);
    const bool ends = below(random, 4) == 0;
    for (std::size_t from = 0; from < states; ++from) {
      start[from] = from > 0 && below(random, 3) == 0
                        ? 0
                        : draw_move(random, Chain::tiny, 0, below(random, 2), 2);
      if (ends) end.push_back(from > 0 && below(random, 4) == 0 ? 0 : random.uniform());
      for (std::size_t to = 0; to < states; ++to) {
        moves(from, to) = draw_move(random, chain, from, to, states);
      }
      normalise(moves.row(from));
    }
    normalise(start);
    for (const std::size_t length : lengths) {
      weights.push_back(0.5 + random.uniform());
      for (std::size_t at = 0; at < length * states; ++at) {
        logs.push_back(draw_log_likelihood(random, signal, at / states));
      }
    }
  }

  reference::Case sequence(std::size_t first, std::size_t length) const {
    const std::size_t states = start.size();
    return {start,
            moves,
            end,
            {length, states, std::span(logs).subspan(first * states, length * states)}};
  }

  std::string name;
  std::vector<std::size_t> lengths;
  std::vector<double> start;
  Matrix moves;
  std::vector<double> end;
  std::vector<double> weights;
  std::vector<double> logs;
};

void append(std::vector<double>& to, const Matrix& values, double weight) {
  for (const double value : values.values()) to.push_back(weight * value);
}

void add(std::vector<double>& to, std::span<const double> values, double weight) {
  to.resize(values.size());
  for (std::size_t at = 0; at < values.size(); ++at) to[at] += weight * values[at];
}

/// The reference's answers for a whole trial.
struct Expected {
  explicit Expected(const Trial& trial) {
    for (std::size_t index = 0, first = 0; index < trial.lengths.size();
         first += trial.lengths[index++]) {
      const reference::Answers answers =
          reference::recurse(trial.sequence(first, trial.lengths[index]));
      log_likelihoods.push_back(answers.log_likelihood);
      best.push_back(answers.best_log_probability);
      if (answers.log_likelihood == -infinity) {
        if (!failure) failure.emplace(index, answers.impossible_step);
        continue;
      }
      const double weight = trial.weights[index];
      append(filtered, answers.filtered, 1);
      append(posteriors, answers.posteriors, weight);
      append(pairs, answers.pairs, weight);
      add(counts.start, answers.posteriors.row(0), weight);
      add(counts.end, answers.posteriors.row(trial.lengths[index] - 1), weight);
      counts.transitions.resize(answers.pairs.columns());
      for (std::size_t row = 0; row < answers.pairs.rows(); ++row) {
        add(counts.transitions, answers.pairs.row(row), weight);
      }
    }
  }

  std::vector<double> log_likelihoods, best, filtered, posteriors, pairs;
  Statistics counts;
  std::optional<ImpossibleSequence> failure;
};

template <class Call>
void expect_failure(const ImpossibleSequence& expected, Call call) {
  try {
    call();
    ADD_FAILURE() << "an impossible sequence was decoded";
  } catch (const ImpossibleSequence& error) {
    EXPECT_STREQ(error.what(), expected.what());
  }
}

void check_paths(const Trial& trial, const Expected& expected, const inference::Problem& problem) {
  std::vector<State> path(problem.rows());
  EXPECT_TRUE(close_to(inference::viterbi(problem, path.data()), expected.best, 1e-11));
  for (std::size_t index = 0; index < problem.sequences(); ++index) {
    const std::size_t first = problem.offsets[index];
    const double found =
        reference::log_probability(trial.sequence(first, trial.lengths[index]), &path[first]);
    EXPECT_TRUE(close_to(found, expected.best[index], 1e-11));
  }
}

void check_smoothing(const Expected& expected, inference::Problem problem) {
  std::vector<double> rows(expected.posteriors.size());
  std::vector<double> pairs(expected.pairs.size());
  inference::filter(problem, rows.data());
  EXPECT_TRUE(close_to(rows, expected.filtered, 1e-9));
  Statistics counts;
  inference::smooth(problem, {rows.data(), pairs.data(), &counts});
  EXPECT_TRUE(close_to(rows, expected.posteriors, 1e-9));
  EXPECT_TRUE(close_to(pairs, expected.pairs, 1e-9));
  EXPECT_TRUE(close_to(counts.start, expected.counts.start, 1e-9));
  EXPECT_TRUE(close_to(counts.end, expected.counts.end, 1e-9));
  EXPECT_TRUE(close_to(counts.transitions, expected.counts.transitions, 1e-9));

  Statistics alone;
  problem.threads = 1;
  inference::smooth(problem, {.statistics = &alone});
  EXPECT_EQ(alone.log_likelihood, counts.log_likelihood);
  EXPECT_EQ(alone.transitions, counts.transitions);
}

/// Calls `check` on every instruction set.
template <class Check>
void with_problem(const Trial& trial, const Transitions& transitions, Check check) {
  SCOPED_TRACE(trial.name);
  const std::size_t states = trial.start.size();
  const Matrix logs(trial.logs.size() / states, states, trial.logs);
  const Sequences data = Sequences(logs, trial.lengths).with_weights(trial.weights);
  const EmissionsPtr emissions = precomputed(states);

  const Observed observed(*emissions, data);
  inference::Problem problem = observed.problem(trial.start, transitions, 3);
  problem.end = trial.end;
  on_every_instruction_set([&] { check(problem); });
}

void check_against_reference(const Trial& trial) {
  const Expected expected(trial);
  with_problem(trial, trial.moves, [&](const inference::Problem& problem) {
    EXPECT_TRUE(close_to(inference::log_likelihoods(problem), expected.log_likelihoods, 1e-11));
    if (expected.failure) {
      std::vector<State> path(problem.rows());
      expect_failure(*expected.failure, [&] { inference::viterbi(problem, path.data()); });
      expect_failure(*expected.failure, [&] { inference::smooth(problem, {}); });
    } else {
      check_paths(trial, expected, problem);
      check_smoothing(expected, problem);
    }
  });
}

/// ONEGIN_TEST_SEED moves every test on to other random cases.
template <class Check>
void for_seeds(std::size_t count, Check check) {
  const char* setting = std::getenv("ONEGIN_TEST_SEED");
  const std::size_t first = setting == nullptr ? 0 : std::stoul(setting);
  for (std::size_t seed = first; seed < first + count && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Random random(seed);
    check(random);
  }
}

std::vector<std::size_t> ragged(Random& random, std::size_t count, std::size_t longest) {
  std::vector<std::size_t> lengths(count);
  for (std::size_t& length : lengths) length = 1 + below(random, longest);
  return lengths;
}

TEST(Reference, AgreesWithEnumeration) {
  for_seeds(300, [](Random& random) {
    const std::size_t length = 1 + below(random, 5);
    const reference::Case problem =
        Trial(random, 1 + below(random, 4), {length}).sequence(0, length);
    const reference::Answers found = reference::recurse(problem);
    const reference::Answers expected = reference::enumerate(problem);
    EXPECT_TRUE(close_to(found.log_likelihood, expected.log_likelihood, 1e-13));
    EXPECT_TRUE(close_to(found.best_log_probability, expected.best_log_probability, 1e-13));
    EXPECT_TRUE(close_to(found.filtered.values(), expected.filtered.values(), 1e-11));
    EXPECT_TRUE(close_to(found.posteriors.values(), expected.posteriors.values(), 1e-11));
    EXPECT_TRUE(close_to(found.pairs.values(), expected.pairs.values(), 1e-11));
  });
}

TEST(Inference, AgreesWithTheReferenceOnShortRaggedSequences) {
  for_seeds(200, [](Random& random) {
    const std::size_t states = 1 + below(random, 11);
    check_against_reference({random, states, ragged(random, 1 + below(random, 40), 30)});
  });
}

TEST(Inference, AgreesWithTheReferenceOnOneLongSequence) {
  for_seeds(100, [](Random& random) {
    const std::size_t states = 1 + below(random, 7);
    check_against_reference({random, states, ragged(random, 1, 40000 / states)});
  });
}

TEST(Inference, AgreesWithTheReferenceOnSeveralLongSequences) {
  for_seeds(30, [](Random& random) {
    const std::size_t states = 2 + below(random, 3);
    check_against_reference({random, states, ragged(random, 2 + below(random, 10), 7000)});
  });
}

TEST(Inference, AgreesWithTheReferenceOnSequencesTooLongToKeep) {
  for_seeds(4, [](Random& random) { check_against_reference({random, 7, {66000}}); });
}

TEST(Inference, AgreesWithTheReferenceOnManyStates) {
  for_seeds(30, [](Random& random) {
    const std::size_t states = 12 + below(random, 60);
    const std::size_t count = below(random, 2) == 0 ? 1 : 20;
    check_against_reference(
        {random, states, ragged(random, count, 1000000 / (states * states * count))});
  });
}

/// The weights between states over all silent routes, which `combine` adds or chooses among.
template <class Combine>
Matrix close_over_silent(const Transitions& transitions, Combine combine) {
  Matrix all = transitions.matrix();
  Matrix closed = Matrix::unset(transitions.states(), transitions.states());
  for (std::size_t from = 0; from < closed.rows(); ++from) {
    for (std::size_t via = closed.rows(); via < all.rows(); ++via) {
      for (std::size_t to = 0; to < all.rows(); ++to) {
        all(from, to) = combine(all(from, to), all(from, via) * all(via, to));
      }
    }
    std::copy_n(all.row(from).begin(), closed.columns(), closed.row(from).begin());
  }
  return closed;
}

Transitions draw_with_silent(Random& random, std::size_t states, std::size_t silent) {
  const bool one_way = below(random, 2) == 0;
  std::vector<Transition> entries;
  for (std::size_t from = 0; from < states + silent; ++from) {
    for (std::size_t to = 0; to < states + silent; ++to) {
      const bool allowed = to < states ? !one_way || to + 1 == states : to > from;
      if (from == to ? to < states : allowed && below(random, 2) == 0) {
        entries.push_back(
            {from, to, (0.1 + random.uniform()) / static_cast<double>(states + silent + 1)});
      }
    }
  }
  return Transitions::sparse(states, entries, silent);
}

/// An entry's share of each closed weight is what that weight loses without it.
std::vector<double> share_counts(const Transitions& transitions, std::span<const double> counts) {
  const Matrix closed = close_over_silent(transitions, std::plus());
  std::vector<double> shares(transitions.weights().size());
  for (std::size_t entry = 0; entry < shares.size(); ++entry) {
    std::vector<double> weights(transitions.weights().begin(), transitions.weights().end());
    weights[entry] = 0;
    const Matrix without = close_over_silent(transitions.with_weights(weights), std::plus());
    for (std::size_t at = 0; at < counts.size(); ++at) {
      if (counts[at] > 0)
        shares[entry] += counts[at] * (1 - without.values()[at] / closed.values()[at]);
    }
  }
  return shares;
}

TEST(Inference, SilentNodesActAsTheirClosure) {
  for_seeds(60, [](Random& random) {
    const std::size_t states = 1 + below(random, 6);
    Trial trial(random, states,
                below(random, 2) == 0 ? ragged(random, 1, 6000) : ragged(random, 20, 50));
    const Transitions transitions = draw_with_silent(random, states, 1 + below(random, 5));
    trial.moves = close_over_silent(transitions, std::plus());
    const Expected summed(trial);
    if (summed.failure) return;
    trial.moves = close_over_silent(transitions, [](double a, double b) { return std::max(a, b); });
    const Expected best(trial);
    with_problem(trial, transitions, [&](const inference::Problem& problem) {
      EXPECT_TRUE(close_to(inference::log_likelihoods(problem), summed.log_likelihoods, 1e-11));
      check_paths(trial, best, problem);
      std::vector<double> posteriors(summed.posteriors.size());
      Statistics counts;
      inference::smooth(problem, {.posteriors = posteriors.data(), .statistics = &counts});
      EXPECT_TRUE(close_to(posteriors, summed.posteriors, 1e-9));
      EXPECT_TRUE(
          close_to(counts.transitions, share_counts(transitions, summed.counts.transitions), 1e-9));
    });
  });
}

}  // namespace
}  // namespace onegin
