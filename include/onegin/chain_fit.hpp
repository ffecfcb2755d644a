#pragma once

#include <cstddef>
#include <limits>
#include <string>
#include <vector>

#include "onegin/chain.hpp"
#include "onegin/fit.hpp"

namespace onegin {

/// The orders to try; BIC chooses among them.
struct OrderRange {
  OrderRange(std::size_t order)  // NOLINT(google-explicit-constructor): `.order = 2`
      : least(order), most(order) {}
  OrderRange(std::size_t from, std::size_t to) : least(from), most(to) {}
  /// Every order that could win.
  static OrderRange automatic() { return {0, std::numeric_limits<std::size_t>::max()}; }

  std::size_t least;
  std::size_t most;
};

struct ChainOptions {
  OrderRange order = 1;
  double smoothing = 0;  ///< Added to the count of every state after every context.
  Start start = Start::smoothed;
  double confidence = 0.95;  ///< Of the intervals.
  /// By default the states are those that the schema names, or else 0 up to the largest value.
  std::size_t states = 0;
  Schema schema;
  unsigned threads = 0;
};

/// A move that occurs in the data.
struct MoveEstimate {
  std::size_t context = 0;  ///< Among the chain's.
  State state = 0;
  double count = 0;
  double probability = 0;
  /// Wilson's interval, from the counts alone.
  double lower = 0;
  double upper = 0;
};

struct OrderCandidate {
  std::size_t order = 0;
  double parameters = 0;  ///< M^order (M - 1), and the start's.
  double log_likelihood = 0;
  double aic = 0;
  double bic = 0;
};

struct ChainFit {
  MarkovChain chain;
  OrderCandidate chosen;
  std::vector<OrderCandidate> candidates;
  /// From the contexts of full length, in their order.
  std::vector<MoveEstimate> estimates;
  double confidence = 0;
  std::vector<std::string> warnings;
};

/// Estimates a chain from one column of states, by counting (docs/chains.md).
ChainFit fit_chain(const Sequences& data, const ChainOptions& options = {});

}  // namespace onegin
