#include "applications/match/model.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/fail.hpp"
#include "base/numbers.hpp"

namespace onegin::match {
namespace {

/// The least that the kernel takes.
constexpr double least_weight = 1e-100;
/// An emission is a product of up to three of these.
constexpr double least_probability = 1e-30;
/// Under fixed costs, that of two empty texts.
constexpr double empty_probability = 0.01;

/// The same scores in the other arithmetic.
template <class Convert>
Scores converted(Scores scores, Convert convert) {
  scores.are_costs = !scores.are_costs;
  for (double* score : {&scores.end, &scores.unequal, &scores.gap}) *score = convert(*score);
  for (auto& row : scores.moves) std::transform(row.begin(), row.end(), row.begin(), convert);
  for (auto* list :
       {&scores.deletions, &scores.insertions, &scores.copies, &scores.firsts, &scores.seconds}) {
    std::transform(list->begin(), list->end(), list->begin(), convert);
  }
  for (auto& entry : scores.substitutions) entry.second = convert(entry.second);
  return scores;
}

/// The factor for each symbol with which the weights of all alignments of all pairs of texts sum to
/// 1 / empty_probability.
double symbol_scale(const Scores& weights, double symbols) {
  const double open = weights.moves[pairing][deletion];
  const double pairs = symbols * (1 + (symbols - 1) * weights.unequal);
  double low = 0;
  double high = 1;
  for (int halving = 0; halving < 100; ++halving) {
    const double scale = (low + high) / 2;
    const double gap = scale * symbols * weights.gap;
    // The sum is 1 / (staying - pair), where `staying` is 1 over the sum of all runs of gaps.
    const double room = 1 - gap * (1 + open);
    const double staying = room / (room + 2 * gap * open);
    (room > 0 && staying - scale * scale * pairs > empty_probability ? low : high) = scale;
  }
  return low;
}

void check_cost(double cost, std::string_view name) {
  if (!(cost >= 0 && cost <= 1e15)) fail("{} is {}; a cost is from 0 to 1e15", name, cost);
}

void check_distribution(std::span<const double> values, std::size_t size, std::string_view name,
                        double others = 0) {
  if (values.size() != size) fail("{} must have {} values, not {}", name, size, values.size());
  for (const double value : values) {
    if (value >= least_probability) continue;
    fail("{} hold {}; each must be at least {}", name, value, least_probability);
  }
  const double sum = std::accumulate(values.begin(), values.end(), others);
  if (!(std::abs(sum - 1) <= sum_tolerance)) fail("{} sum to {}, not to 1", name, sum);
}

void check_probabilities(const PairProbabilities& given) {
  if (given.transitions.rows() != 3) fail("the transitions must have 3 rows");
  for (std::size_t state = 0; state < 3; ++state) {
    check_distribution(given.transitions.row(state), 3, "the transitions from a state");
  }
  const std::size_t size = given.symbols.size() + 1;
  check_distribution(given.deletions, size, "the deletions");
  check_distribution(given.insertions, size, "the insertions");
  check_distribution(given.frequencies, size, "the frequencies");
  double listed = 0;
  for (const SymbolPair& pair : given.pairs) {
    if (std::max(pair.first, pair.second) + 1 >= size || !(pair.probability >= 0)) {
      fail("each of the pairs needs two of the symbols, and a probability from 0 up");
    }
    listed += pair.probability;
  }
  check_distribution(std::array{given.end, given.copy, given.chance}, 3,
                     "end, copy, chance and the pairs", listed);
}

Scores weights_of(const PairProbabilities& given) {
  Scores weights{.end = given.end,
                 .deletions = given.deletions,
                 .insertions = given.insertions,
                 .seconds = given.frequencies};
  for (std::size_t state = 0; state < 3; ++state) {
    std::copy_n(given.transitions.row(state).begin(), 3, weights.moves[state].begin());
  }
  for (const double frequency : given.frequencies) {
    weights.firsts.push_back(given.chance * frequency);
    weights.copies.push_back((given.copy + given.chance * frequency) * frequency);
  }
  for (const auto& [first, second, probability] : given.pairs) {
    const double by_chance = weights.firsts[first] * weights.seconds[second];
    if (first == second) {
      weights.copies[first] += probability;
    } else {
      weights.substitutions.emplace(pair_key(first, second), by_chance).first->second +=
          probability;
    }
  }
  return weights;
}

}  // namespace

Model::Model(const EditCosts& given, Tokens tokens)
    : parameters(given), tokens(tokens), sharpness(std::log(given.odds)) {
  check_cost(given.substitution, "substitution");
  check_cost(given.gap, "gap");
  check_cost(given.gap_open, "gap_open");
  if (!(given.odds > 1 && given.odds < infinity)) fail("odds is {}; it must exceed 1", given.odds);
  if (given.alphabet == 0) fail("the alphabet must have a symbol");
  const double open = given.gap_open;
  costs = {.are_costs = true,
           .moves = {{{0, open, open}, {0, 0, open}, {0, open, 0}}},
           .unequal = given.substitution,
           .gap = given.gap};
  weights = converted(costs, [&](double cost) { return std::exp(-sharpness * cost); });
  log_scale = std::log(empty_probability);
  log_symbol_scale = std::log(symbol_scale(weights, static_cast<double>(given.alphabet)));
}

Model::Model(PairProbabilities given, Tokens tokens) : tokens(tokens), alphabet(given.symbols) {
  if (alphabet.texts().size() != given.symbols.size()) fail("a symbol is listed twice");
  check_probabilities(given);
  weights = weights_of(given);
  costs = converted(weights, [](double weight) { return -std::log(weight); });
  parameters = std::move(given);
}

std::vector<Code> Model::places(const CodedPair& pair) const {
  std::vector<Code> places;
  places.reserve(pair.symbols.size());
  for (const std::string_view symbol : pair.symbols) {
    const Code place = alphabet.find(symbol);
    places.push_back(place >= 0 ? place : static_cast<Code>(alphabet.texts().size()));
  }
  return places;
}

const Scores& Model::checked_weights() const {
  const double least = std::min({weights.unequal, weights.gap, weights.moves[pairing][deletion]});
  if (!weights.learnt() && least < least_weight) {
    fail("with these costs an edit is less likely than {}; give lower odds", least_weight);
  }
  return weights;
}

}  // namespace onegin::match
