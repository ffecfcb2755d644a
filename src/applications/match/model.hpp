#pragma once

#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <variant>
#include <vector>

#include "applications/match/encoder.hpp"
#include "base/dictionary.hpp"
#include "kernels/pair_sweep.hpp"

namespace onegin::match {

/// The states, as the kernel orders them.
enum Move : std::size_t { pairing, deletion, insertion };

inline std::uint64_t pair_key(std::uint64_t first, std::uint64_t second) {
  return first << 32 | second;
}

/// A model's factors in one arithmetic: as costs, which add, or as weights, which multiply.
struct Scores {
  bool learnt() const { return !copies.empty(); }
  double one() const { return are_costs ? 0 : 1; }
  /// Of a learnt model and two unequal symbols.
  double substitution(Code first, Code second) const {
    const auto listed = substitutions.find(pair_key(first, second));
    if (listed != substitutions.end()) return listed->second;
    return are_costs ? firsts[first] + seconds[second] : firsts[first] * seconds[second];
  }

  bool are_costs = false;
  kernels::PairMoves moves{};
  double end = 0;
  // Where all symbols are alike.
  double unequal = 0;
  double gap = 0;
  // Where they are learnt, by a symbol's place in the alphabet.
  std::vector<double> deletions;
  std::vector<double> insertions;
  std::vector<double> copies;
  std::vector<double>
      firsts;  ///< With `seconds`, the factors of a substitution that is not listed.
  std::vector<double> seconds;
  std::unordered_map<std::uint64_t, double> substitutions;
};

/// A checked PairHmm, prepared for the recursions.
struct Model {
  Model(const EditCosts& given, Tokens tokens);
  Model(PairProbabilities given, Tokens tokens);

  bool is_levenshtein() const {
    return !costs.learnt() && costs.unequal == 1 && costs.gap == 1 &&
           costs.moves[pairing][deletion] == 0;
  }
  /// The place in the alphabet of each of the pair's symbols; one past its end for unknown ones.
  std::vector<Code> places(const CodedPair& pair) const;
  /// Throws Error if fixed costs make a weight too small for the sums.
  const Scores& checked_weights() const;
  /// Of two texts with this many symbols in all, from the logarithm of a sum of weights.
  double log_probability(std::size_t symbols, double log_weight) const {
    return log_weight + log_scale + log_symbol_scale * static_cast<double>(symbols);
  }

  std::variant<EditCosts, PairProbabilities> parameters;
  Tokens tokens;
  Dictionary alphabet;
  Scores costs;
  Scores weights;
  double sharpness = 1;  ///< A weight is e to the power of minus this times the cost.
  double log_scale = 0;
  double log_symbol_scale = 0;
};

}  // namespace onegin::match
