#include "onegin/chain.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <numeric>
#include <vector>

#include "onegin/chain_io.hpp"
#include "onegin/random.hpp"
#include "support/checks.hpp"

namespace onegin {
namespace {

using Numbers = std::vector<double>;
using States = std::vector<State>;

constexpr double missing = std::numeric_limits<double>::quiet_NaN();
constexpr double never = std::numeric_limits<double>::infinity();
constexpr std::uint64_t seed = 1913;

MarkovChain uniform_start(const Transitions& transitions) {
  return {Numbers(transitions.states(), 1 / static_cast<double>(transitions.states())),
          transitions};
}

MarkovChain weather() {
  return {Numbers{0, 0, 1}, {{0.4, 0.3, 0.3}, {0.2, 0.6, 0.2}, {0.1, 0.1, 0.8}}};
}

/// A walk on a line, whose ends hold it or else send it back.
MarkovChain walk(std::size_t states, double up, bool absorbing) {
  const std::size_t last = states - 1;
  std::vector<Transition> moves = {{0, 0, absorbing ? 1 : 1 - up},
                                   {0, 1, absorbing ? 0 : up},
                                   {last, last, absorbing ? 1 : up},
                                   {last, last - 1, absorbing ? 0 : 1 - up}};
  for (std::size_t state = 1; state < last; ++state) {
    moves.insert(moves.end(), {{state, state + 1, up}, {state, state - 1, 1 - up}});
  }
  return uniform_start(Transitions::sparse(states, moves));
}

TEST(Chain, GivesTheWorkedWeather) {
  const MarkovChain chain = weather();
  EXPECT_NEAR(std::exp(chain.log_likelihood(States{2, 2, 2, 0, 0, 2, 1, 2})), 1.536e-4, 1e-18);
  EXPECT_TRUE(close_to(chain.expected_durations(), Numbers{1 / 0.6, 2.5, 5}, 1e-15));
  EXPECT_TRUE(close_to(chain.durations(3).row(2), Numbers{0.2, 0.16, 0.128}, 1e-15));
  const Numbers stationary = {2.0 / 11, 3.0 / 11, 6.0 / 11};
  EXPECT_TRUE(close_to(chain.stationary(), stationary, 1e-15));
  EXPECT_TRUE(close_to(chain.transitions(2).row(0), Numbers{0.25, 0.33, 0.42}, 1e-15));
  EXPECT_TRUE(close_to(chain.distribution(States{0}, 2), Numbers{0.25, 0.33, 0.42}, 1e-15));
  EXPECT_TRUE(close_to(chain.transitions(1ULL << 60).row(1), stationary, 1e-15));
  EXPECT_TRUE(close_to(chain.distribution(States{1}, 1ULL << 60), stationary, 1e-14));
  EXPECT_TRUE(chain.ergodic());
}

TEST(Chain, TrafficLightHasPeriodFour) {
  const MarkovChain light = uniform_start({{0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}, {1, 0, 0, 0}});
  EXPECT_EQ(light.period(), 4U);
  EXPECT_FALSE(light.ergodic());
  EXPECT_EQ(light.entropy_rate(), 0);
  EXPECT_EQ(light.stationary(), Numbers(4, 0.25));
  EXPECT_EQ(light.distribution(States{0}, 4'000'000'003), (Numbers{0, 0, 0, 1}));
  EXPECT_EQ(light.log_likelihood(States{0, 1, 3}), -never);
  EXPECT_THROW(light.require_possible(States{0, 1, 3}), ImpossibleSequence);
  EXPECT_THROW(light.log_likelihood(States{0, 2, 4}), DataError);
}

TEST(Chain, SolvesTheGamblersRuin) {
  for (const std::size_t goal : {4, 20000}) {
    const MarkovChain chain = walk(goal + 1, 0.5, true);
    EXPECT_EQ(chain.classes().size(), 3U);
    EXPECT_EQ(chain.classes()[1].period, 2U);
    EXPECT_THROW(chain.stationary(), Error);
    EXPECT_EQ(chain.stationary_distributions()(1, goal), 1);
    const Absorption absorption = chain.absorption();
    const Hitting winning = chain.hitting(States{static_cast<State>(goal)});
    for (std::size_t state = 1; state < goal; state += 1 + goal / 7) {
      const double share = static_cast<double>(state) / static_cast<double>(goal);
      EXPECT_TRUE(close_to(absorption.probabilities.row(state), Numbers{1 - share, share}, 1e-11));
      EXPECT_TRUE(
          close_to(absorption.times[state], static_cast<double>(state * (goal - state)), 1e-11));
      EXPECT_TRUE(close_to(winning.probabilities[state], share, 1e-11));
      EXPECT_EQ(winning.times[state], never);
    }
  }
}

TEST(Chain, KeepsTheDigitsOfWeakLinksAndLongOdds) {
  const MarkovChain sticky = uniform_start({{1, 1e-200}, {3e-200, 1}});
  EXPECT_TRUE(close_to(sticky.stationary(), Numbers{0.75, 0.25}, 1e-15));
  EXPECT_TRUE(close_to(sticky.hitting(States{1}).times, Numbers{1e200, 0}, 1e-15));
  const Numbers rising = walk(50000, 0.75, false).stationary();
  const Numbers falling = walk(50000, 0.25, false).stationary();
  for (const std::size_t depth : {0, 1, 500}) {
    const double expected = 2.0 / 3 * std::pow(3, -static_cast<double>(depth));
    EXPECT_NEAR(falling[depth] / expected, 1, 1e-11);
    EXPECT_NEAR(rising[49999 - depth] / expected, 1, 1e-11);
  }
}

// On an undirected graph the stationary distribution follows the weights at each node, and the time
// to return to a node is its inverse.
TEST(Chain, SolvesWalksOnRandomGraphs) {
  SCOPED_TRACE(seed);
  Random random(seed);
  for (const std::size_t nodes : {9, 700, 20000}) {
    std::vector<Transition> moves;
    Numbers degrees(nodes);
    for (std::size_t node = 0; node < nodes; ++node) {
      for (std::size_t third = 0; third < 3; ++third) {
        const std::size_t width = nodes / 6;
        const std::size_t other = (node + 1 + third * width + random() % width) % nodes;
        const double weight = 0.1 + random.uniform();
        if (2 * ((other + nodes - node) % nodes) == nodes) continue;
        moves.insert(moves.end(), {{node, other, weight}, {other, node, weight}});
        degrees[node] += weight;
        degrees[other] += weight;
      }
    }
    for (Transition& move : moves) move.weight /= degrees[move.from];
    const MarkovChain chain = uniform_start(Transitions::sparse(nodes, moves));
    const double total = std::accumulate(degrees.begin(), degrees.end(), 0.0);
    Numbers scaled = chain.stationary();
    for (double& share : scaled) share *= total;
    EXPECT_TRUE(close_to(scaled, degrees, 1e-10));
    const Numbers times = chain.hitting(States{0}).times;
    const Numbers next = chain.distribution(States{0});
    EXPECT_TRUE(close_to(std::inner_product(next.begin(), next.end(), times.begin(), 1.0),
                         total / degrees[0], 1e-9));
  }
}

/// Each state is the sum of the two before, but for some noise.
States simulate_second_order(std::size_t steps) {
  Random random(seed);
  States states = {0, 1};
  while (states.size() < steps) {
    const int slip = random.uniform() < 0.8 ? 0 : 1;
    states.push_back((states.back() + states[states.size() - 2] + slip) % 3);
  }
  return states;
}

TEST(ChainFit, FindsTheOrderAndItsEntropy) {
  SCOPED_TRACE(seed);
  const States states = simulate_second_order(20000);
  const ChainFit fit = fit_chain(states, {.order = OrderRange::automatic()});
  EXPECT_EQ(fit.chain.order(), 2U);
  EXPECT_EQ(fit.chosen.parameters, 20);
  EXPECT_TRUE(close_to(fit.chain.distribution(States{0, 2, 2}), Numbers{0, 0.8, 0.2}, 0.03));
  EXPECT_NEAR(fit.chain.entropy_rate(), -0.8 * std::log(0.8) - 0.2 * std::log(0.2), 0.01);
  EXPECT_TRUE(close_to(fit.chain.stationary(), Numbers(3, 1.0 / 3), 0.02));
  EXPECT_EQ(fit.chain.first_order().states(), 9U);
  EXPECT_TRUE(fit.chain.ergodic());
  EXPECT_THROW(fit.chain.classes(), Error);
  const Buffer<State> sample = fit.chain.sample(20000, seed);
  EXPECT_NEAR(fit.chain.log_likelihood(sample) / -20000, fit.chain.entropy_rate(), 0.015);
}

TEST(ChainFit, SumsOverMissingStatesAndSavesToTheBit) {
  const States states = simulate_second_order(30);
  for (const std::size_t order : {0, 1, 2, 4}) {
    for (const double smoothing : {0.0, 0.5}) {
      const MarkovChain chain = fit_chain(states, {.order = order, .smoothing = smoothing}).chain;
      Numbers gappy(states.begin(), states.begin() + 10);
      double total = 0;
      for (int filling = 0; filling < 81; ++filling) {
        for (int rest = filling; const std::size_t row : {0, 3, 4, 6}) {
          gappy[row] = std::exchange(rest, rest / 3) % 3;
        }
        total += std::exp(chain.log_likelihood(gappy));
      }
      for (const std::size_t row : {0, 3, 4, 6}) gappy[row] = missing;
      EXPECT_TRUE(close_to(chain.log_likelihood(gappy), std::log(total), 1e-13));
      EXPECT_EQ(chain_from_json(to_json(chain)).log_likelihood(states),
                chain.log_likelihood(states));
    }
  }
}

TEST(Chain, RevivesAStateAfterALongGap) {
  Numbers states(3001, missing);
  states.front() = states.back() = 0;
  const MarkovChain chain(Numbers{1, 0}, {{0.5, 0.5}, {0, 1}});
  EXPECT_TRUE(close_to(chain.log_likelihood(states), 3000 * std::log(0.5), 1e-12));
}

TEST(ChainFit, CountsWithinSequencesByTheirWeights) {
  const States states = {0, 0, 1, 1, 0, 2};
  const std::vector<std::size_t> lengths = {3, 3};
  const Numbers weights = {1, 3};
  const Sequences data = Sequences(states, lengths).with_weights(weights);
  const ChainFit fit = fit_chain(data, {.start = Start::free});
  EXPECT_EQ(fit.chain.transitions(), (Matrix{{0.2, 0.2, 0.6}, {1, 0, 0}, {0, 0, 1}}));
  EXPECT_TRUE(close_to(fit.chain.start(), Numbers{0.25, 0.75, 0}, 1e-15));
  EXPECT_EQ(fit.warnings.size(), 1U);
  const Matrix smoothed = fit_chain(data, {.smoothing = 1}).chain.transitions();
  EXPECT_TRUE(close_to(smoothed.row(1), Numbers{4.0 / 6, 1.0 / 6, 1.0 / 6}, 1e-15));
  EXPECT_THROW(fit_chain(data, {.order = 3}), Error);
}

// The two nodes solve a = (1 - d) / 2 + d b / 2 and a + b = 1.
TEST(PageRank, JumpsFromDanglingNodesAndSkipsUnusedNumbers) {
  const std::vector<std::int32_t> sources = {0, 0};
  const std::vector<std::int32_t> targets = {2, 2};
  EXPECT_TRUE(close_to(pagerank({sources, targets}), Numbers{1 / 2.85, 0, 1.85 / 2.85}, 1e-10));
  EXPECT_THROW(pagerank({sources, targets}, {.damping = 1}), Error);
  EXPECT_THROW(pagerank({sources, std::vector<std::int32_t>{2, -1}}), Error);
}

}  // namespace
}  // namespace onegin
