#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onegin/execution.hpp"
#include "onegin/fit.hpp"
#include "onegin/matrix.hpp"

// String matching with a pair HMM (docs/match.md). Texts are UTF-8.

namespace onegin {

namespace match {
struct Model;
}

/// What a symbol is: a Unicode code point, or a run of them between ASCII spaces.
enum class Tokens { characters, words };

std::vector<std::string_view> split_symbols(std::string_view text, Tokens tokens);

/// Borrowed texts. Edits turn the first into the second.
using TextPair = std::pair<std::string_view, std::string_view>;

/// By default, those of the Levenshtein distance. Equal symbols pair for nothing.
struct EditCosts {
  double substitution = 1;
  double gap = 1;       ///< For each symbol that is deleted or inserted.
  double gap_open = 0;  ///< For each run of deletions, and each of insertions.
  /// Each unit of cost makes an alignment this many times less likely.
  double odds = 20;
  /// The probabilities of all pairs of texts over this many symbols sum to 1. It changes no
  /// distance, alignment or posterior.
  std::size_t alphabet = 26;
};

struct SymbolPair {
  std::size_t first = 0;
  std::size_t second = 0;
  double probability = 0;
};

/// A pair HMM in full. Its states are pair, deletion and insertion, and it starts as if after a
/// pair. Each list has a value for each symbol, and then one that serves for any other symbol.
struct PairProbabilities {
  std::vector<std::string> symbols;
  Matrix transitions;
  std::vector<double> deletions;
  std::vector<double> insertions;
  std::vector<double> frequencies;
  // The pair state does one of four things, whose probabilities sum to 1.
  double end = 0;                 ///< It ends both texts,
  double copy = 0;                ///< or gives both one symbol drawn from the frequencies,
  double chance = 0;              ///< or draws one for each,
  std::vector<SymbolPair> pairs;  ///< or gives one of these.
};

struct PairAlignment {
  /// The sum of the costs, or with learnt ones minus the log-probability.
  double distance = 0;
  double log_probability = 0;  ///< Of the two texts together with this alignment.
  /// A letter for each step: '=' keeps a symbol, 'X' substitutes, 'D' deletes and 'I' inserts one.
  std::string edits;
};

/// Immutable and cheap to copy. Every call takes memory in proportion to the texts' lengths.
class PairHmm {
 public:
  explicit PairHmm(const EditCosts& costs = {}, Tokens tokens = Tokens::characters);
  explicit PairHmm(PairProbabilities probabilities, Tokens tokens = Tokens::characters);

  Tokens tokens() const;
  /// One of these two is null.
  const EditCosts* costs() const;
  const PairProbabilities* probabilities() const;

  /// That of the best alignment.
  double distance(std::string_view first, std::string_view second, Execution execution = {}) const;
  PairAlignment align(std::string_view first, std::string_view second,
                      Execution execution = {}) const;
  /// Of the two texts, summed over all their alignments.
  double log_probability(std::string_view first, std::string_view second,
                         Execution execution = {}) const;
  /// The positions, from 0 and in order, of the symbols that pair with a posterior probability of
  /// at least `least`.
  std::vector<SymbolPair> posteriors(std::string_view first, std::string_view second,
                                     double least = 0.01, Execution execution = {}) const;

  // The same for many pairs, much faster if they are short.
  std::vector<double> distances(std::span<const TextPair> pairs, Execution execution = {}) const;
  std::vector<PairAlignment> alignments(std::span<const TextPair> pairs,
                                        Execution execution = {}) const;
  std::vector<double> log_probabilities(std::span<const TextPair> pairs,
                                        Execution execution = {}) const;

 private:
  std::shared_ptr<const match::Model> model_;
};

struct PairFitOptions {
  Tokens tokens = Tokens::characters;
  std::size_t max_iterations = 1000;
  /// Converged when the log-likelihood per example is about this near its limit.
  double tolerance = 1e-3;
  unsigned threads = 0;
  /// Called on the calling thread, several times a second. Throw from it to stop.
  std::function<void(const Progress&)> progress;
};

struct PairFit {
  PairHmm model;
  double log_likelihood = 0;  ///< The sum of the model's `log_probabilities` of the examples.
  bool converged = false;
  std::size_t iterations = 0;
  std::vector<double> history;  ///< The log-likelihood plus the log density of the prior.
};

/// Learns the probabilities of edits, by EM, from texts that belong together. No edit of any symbol
/// becomes impossible. The result does not depend on the threads.
PairFit fit_pairs(std::span<const TextPair> examples, const PairFitOptions& options = {});

}  // namespace onegin
