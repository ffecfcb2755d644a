#include "onegin/match.hpp"

#include <gtest/gtest.h>

#include <map>
#include <numeric>
#include <random>

#include "onegin/error.hpp"
#include "onegin/match_io.hpp"
#include "support/checks.hpp"

namespace onegin {
namespace {

constexpr unsigned match_seed = 20270104;

class Texts {
 public:
  std::size_t below(std::size_t limit) { return random_() % limit; }
  char letter(std::size_t letters) { return static_cast<char>('a' + below(letters)); }
  std::string any(std::size_t length, std::size_t letters) {
    std::string text;
    while (text.size() < length) text += letter(letters);
    return text;
  }
  /// With an edit at one place in `spacing`, and gaps of up to `run` letters.
  std::string edited(const std::string& text, std::size_t letters, std::size_t spacing,
                     std::size_t run = 1) {
    std::string result;
    for (std::size_t at = 0; at < text.size(); ++at) {
      const std::size_t kind = below(3 * spacing);
      if (kind == 0) result += any(1 + below(run), letters);
      if (kind == 1) at += below(run);
      if (kind != 1) result += kind == 2 ? letter(letters) : text[at];
    }
    return result;
  }

 private:
  std::mt19937 random_{match_seed};
};

/// The logarithms of a model's factors, straight from its definition.
struct Definition {
  explicit Definition(const PairHmm& model) : costs(model.costs()), learnt(model.probabilities()) {
    if (learnt != nullptr) end = std::log(learnt->end);
  }

  std::size_t place(char letter) const {
    const auto& symbols = learnt->symbols;
    return std::find(symbols.begin(), symbols.end(), std::string(1, letter)) - symbols.begin();
  }
  double of_cost(double cost) const { return -cost * std::log(costs->odds); }
  double move(std::size_t from, std::size_t to) const {
    if (learnt != nullptr) return std::log(learnt->transitions(from, to));
    return of_cost(to != 0 && to != from ? costs->gap_open : 0);
  }
  double emit(std::size_t state, char first, char second) const {
    if (costs != nullptr) {
      return of_cost(state != 0 ? costs->gap : (first == second ? 0 : costs->substitution));
    }
    if (state == 1) return std::log(learnt->deletions[place(first)]);
    if (state == 2) return std::log(learnt->insertions[place(second)]);
    double sum = learnt->chance * learnt->frequencies[place(second)];
    sum = (sum + (first == second ? learnt->copy : 0)) * learnt->frequencies[place(first)];
    for (const SymbolPair& pair : learnt->pairs) {
      if (pair.first == place(first) && pair.second == place(second)) sum += pair.probability;
    }
    return std::log(sum);
  }
  /// Also checks that the edits turn one text into the other.
  double score(const std::string& first, const std::string& second, std::string_view edits) const {
    double total = end;
    std::size_t row = 0;
    std::size_t column = 0;
    std::size_t state = 0;
    for (const char edit : edits) {
      const std::size_t next = edit == 'D' ? 1 : (edit == 'I' ? 2 : 0);
      EXPECT_TRUE(next != 0 || (first.at(row) == second.at(column)) == (edit == '='));
      total += move(std::exchange(state, next), next) + emit(next, first[row], second[column]);
      row += next == 2 ? 0 : 1;
      column += next == 1 ? 0 : 1;
    }
    EXPECT_EQ(std::pair(row, column), std::pair(first.size(), second.size()));
    return total + move(state, 0);
  }

  const EditCosts* costs;
  const PairProbabilities* learnt;
  double end = 0;
};

struct Expected {
  double best = -std::numeric_limits<double>::infinity();
  double total = 0;
  std::map<std::pair<std::size_t, std::size_t>, double> posteriors;
};

Expected by_enumeration(const Definition& model, const std::string& first,
                        const std::string& second) {
  Expected found;
  std::vector<std::pair<std::size_t, std::size_t>> paired;
  const auto walk = [&](auto& self, std::size_t row, std::size_t column,
                        std::string edits) -> void {
    if (row < first.size()) self(self, row + 1, column, edits + 'D');
    if (column < second.size()) self(self, row, column + 1, edits + 'I');
    if (row < first.size() && column < second.size()) {
      paired.emplace_back(row, column);
      self(self, row + 1, column + 1, edits + (first[row] == second[column] ? '=' : 'X'));
      paired.pop_back();
    }
    if (row < first.size() || column < second.size()) return;
    const double score = model.score(first, second, edits);
    found.best = std::max(found.best, score);
    found.total += std::exp(score);
    for (const auto& pair : paired) found.posteriors[pair] += std::exp(score);
  };
  walk(walk, 0, 0, "");
  for (auto& entry : found.posteriors) entry.second /= found.total;
  found.total = std::log(found.total);
  return found;
}

double log_sum(double one, double other) {
  const double top = std::max(one, other);
  return std::isinf(top) ? top : top + std::log1p(std::exp(std::min(one, other) - top));
}

/// The textbook's full table of logarithms: for each point and state, the paths that enter it.
using FullTable = std::vector<std::vector<std::array<double, 3>>>;

FullTable full_table(const Definition& model, const std::string& first, const std::string& second,
                     double (*add)(double, double), bool backward) {
  constexpr double never = -std::numeric_limits<double>::infinity();
  FullTable table(first.size() + 1, {second.size() + 1, {never, never, never}});
  table[0][0][0] = 0;
  const auto leaving = [&](const std::array<double, 3>& cell, std::size_t to) {
    const auto by = [&](std::size_t from) {
      return cell[from] + (backward ? model.move(to, from) : model.move(from, to));
    };
    return add(add(by(0), by(1)), by(2));
  };
  for (std::size_t row = 0; row <= first.size(); ++row) {
    for (std::size_t column = 0; column <= second.size(); ++column) {
      for (std::size_t to = 0; to < 3; ++to) {
        const std::size_t next_row = row + (to == 2 ? 0 : 1);
        const std::size_t next_column = column + (to == 1 ? 0 : 1);
        if (next_row > first.size() || next_column > second.size()) continue;
        const double sum = leaving(table[row][column], to);
        table[next_row][next_column][to] = sum + model.emit(to, first[row], second[column]);
      }
    }
  }
  return table;
}

Expected by_tables(const Definition& model, const std::string& first, const std::string& second) {
  const auto larger = [](double one, double other) { return std::max(one, other); };
  const FullTable best = full_table(model, first, second, larger, false);
  const FullTable forward = full_table(model, first, second, log_sum, false);
  const FullTable backward = full_table(model, {first.rbegin(), first.rend()},
                                        {second.rbegin(), second.rend()}, log_sum, true);
  Expected found;
  found.total = found.best;
  for (std::size_t state = 0; state < 3; ++state) {
    const double ending = model.move(state, 0) + model.end;
    found.best = std::max(found.best, best.back().back()[state] + ending);
    found.total = log_sum(found.total, forward.back().back()[state] + ending);
  }
  for (std::size_t row = 0; row < first.size(); ++row) {
    for (std::size_t column = 0; column < second.size(); ++column) {
      const double both =
          forward[row + 1][column + 1][0] + backward[first.size() - row][second.size() - column][0];
      const double share =
          std::exp(both + model.end - model.emit(0, first[row], second[column]) - found.total);
      if (share > 1e-12) found.posteriors[{row, column}] = share;
    }
  }
  return found;
}

void check_against(const Expected& expected, const PairHmm& model, const std::string& first,
                   const std::string& second) {
  SCOPED_TRACE("seed " + std::to_string(match_seed) + ": " + first + ", " + second);
  const Definition definition(model);
  const double rounding = 1e-12 * std::max(1000.0, -expected.total);  // Of the reference's logs.
  on_every_instruction_set([&] {
    const PairAlignment best = model.align(first, second);
    EXPECT_TRUE(close_to(definition.score(first, second, best.edits), expected.best, 1e-11));
    const double unit = model.costs() != nullptr ? definition.of_cost(1) : -1;
    EXPECT_TRUE(close_to(best.distance * unit, expected.best, 1e-11));
    EXPECT_TRUE(close_to(model.distance(first, second), best.distance, 1e-11));
    EXPECT_NEAR(model.log_probability(first, second) - best.log_probability,
                expected.total - expected.best, rounding);
    auto missing = expected.posteriors;
    for (const auto& [row, column, probability] : model.posteriors(first, second, 1e-10)) {
      missing[{row, column}] -= probability;
    }
    for (const auto& entry : missing) ASSERT_NEAR(entry.second, 0, rounding);
  });
}

PairFit fit_examples(std::size_t count, PairFitOptions options) {
  Texts texts;
  std::vector<std::string> kept;
  while (kept.size() < 2 * count) {
    kept.push_back(texts.any(texts.below(12), 3));
    kept.push_back(texts.edited(kept.back(), 2, 4));
  }
  std::vector<TextPair> pairs;
  for (std::size_t at = 0; at < kept.size(); at += 2) pairs.emplace_back(kept[at], kept[at + 1]);
  return fit_pairs(pairs, options);
}

std::vector<PairHmm> varied_models() {
  return {PairHmm(), PairHmm({.substitution = 2, .gap = 0.5, .gap_open = 3, .odds = 2}),
          PairHmm({.substitution = 7.1, .gap = 0.3, .gap_open = 0.7}),
          PairHmm({.substitution = 70, .gap = 70, .gap_open = 70}),
          fit_examples(40, {.max_iterations = 5}).model};
}

std::size_t plain_levenshtein(std::string_view first, std::string_view second) {
  std::vector<std::uint32_t> row(second.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : first) {
    std::uint32_t diagonal = row[0]++;
    for (std::size_t at = 0; at < second.size(); ++at) {
      const std::uint32_t paired = diagonal + (letter == second[at] ? 0 : 1);
      diagonal = std::exchange(row[at + 1], std::min(paired, std::min(row[at], row[at + 1]) + 1));
    }
  }
  return row.back();
}

TEST(Match, AgreesWithEnumeration) {
  Texts texts;
  for (const PairHmm& model : varied_models()) {
    if (model.costs() != nullptr && model.costs()->gap > 10) continue;  // Its sums underflow here.
    for (std::size_t trial = 0; trial < 72; ++trial) {
      const std::string first = texts.any(trial % 6, 5);
      const std::string second = texts.any(trial / 6 % 6, 5);
      check_against(by_enumeration(Definition(model), first, second), model, first, second);
    }
  }
}

TEST(Match, AgreesWithFullTablesAcrossStripsAndHalves) {
  Texts texts;
  const std::string text = texts.any(1100, 4);
  const std::vector<std::pair<std::string, std::string>> pairs = {
      {text.substr(0, 300), texts.edited(text.substr(0, 300), 4, 10, 20)},
      {text, text.substr(700, 70)},
      {text.substr(0, 150), text.substr(150, 200)},
      {std::string(200, 'a'), std::string(130, 'a')},
      {"ab", texts.any(5000, 4)},
      {texts.any(5000, 4), ""}};
  for (const PairHmm& model : varied_models()) {
    for (const auto& [first, second] : pairs) {
      check_against(by_tables(Definition(model), first, second), model, first, second);
    }
  }
}

TEST(Match, UnitCostsGiveTheLevenshteinDistance) {
  Texts texts;
  std::vector<std::string> kept;
  for (std::size_t trial = 0; trial < 640; ++trial) {
    const std::size_t letters = 1 + texts.below(26);
    kept.push_back(texts.any(texts.below(trial < 600 ? 140 : 5000), letters));
    const std::string other = texts.edited(kept.back(), letters, 2 + texts.below(400),
                                           trial % 3 == 0 ? 1 + kept.back().size() / 5 : 1);
    kept.push_back(trial % 4 == 0 ? texts.any(texts.below(other.size() + 9), letters) : other);
  }
  std::vector<TextPair> pairs;
  std::vector<double> expected;
  for (std::size_t at = 0; at < kept.size(); at += 2) {
    pairs.emplace_back(kept[at], kept[at + 1]);
    expected.push_back(static_cast<double>(plain_levenshtein(kept[at], kept[at + 1])));
  }
  const PairHmm model;
  const Definition definition(model);
  on_every_instruction_set([&] {
    EXPECT_EQ(model.distances(pairs), expected) << "seed " << match_seed;
    const std::vector<PairAlignment> best = model.alignments(pairs);
    for (std::size_t pair = 0; pair < pairs.size(); ++pair) {
      const double score = definition.score(kept[2 * pair], kept[2 * pair + 1], best[pair].edits);
      EXPECT_TRUE(close_to(score, definition.of_cost(expected[pair]), 1e-11)) << pair;
    }
  });
}

TEST(Match, ProbabilitiesOfAllPairsSumToOne) {
  // Over one letter a pair is known by its two lengths, and its share falls geometrically.
  const PairHmm model({.gap_open = 0.5, .alphabet = 1});
  std::vector<double> shares(40);
  for (std::size_t first = 0; first < shares.size(); ++first) {
    for (std::size_t second = 0; second < 80; ++second) {
      shares[first] +=
          std::exp(model.log_probability(std::string(first, 'a'), std::string(second, 'a')));
    }
  }
  const double rate = shares[39] / shares[38];
  EXPECT_NEAR(std::accumulate(shares.begin(), shares.end(), shares[39] * rate / (1 - rate)), 1,
              1e-9);
}

TEST(Match, TrainingClimbsWhateverTheThreads) {
  const PairFit fit = fit_examples(1500, {.max_iterations = 12, .threads = 1});
  EXPECT_TRUE(std::is_sorted(fit.history.begin(), fit.history.end()));
  const std::string file = to_json(fit.model);
  EXPECT_EQ(file, to_json(fit_examples(1500, {.max_iterations = 12, .threads = 2}).model));
  EXPECT_EQ(file, to_json(pair_hmm_from_json(file)));
}

TEST(Match, RefusesWhatItCannotWeigh) {
  EXPECT_THROW(PairHmm({.gap = -1}), Error);
  EXPECT_THROW(PairHmm({.odds = 1}), Error);
  const PairHmm dear({.substitution = 1000});
  EXPECT_EQ(dear.distance("abc", "adc"), 2);
  EXPECT_THROW(dear.log_probability("abc", "adc"), Error);
}

}  // namespace
}  // namespace onegin
