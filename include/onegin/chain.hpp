#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "onegin/hmm.hpp"

namespace onegin {

class ContextTable;

struct Successor {
  State state = 0;
  double probability = 0;
};

/// What follows some states.
struct Context {
  std::vector<State> history;  ///< Oldest first.
  std::vector<Successor> successors;
  double others = 0;  ///< The probability of each state that is not listed; no listed one is less.
};

/// States that can all reach each other.
struct CommunicatingClass {
  std::vector<State> states;
  bool closed = false;     ///< Whether the chain can never leave it.
  std::size_t period = 0;  ///< 0 for a lone state that cannot follow itself.
};

/// When a chain first enters some states, from each state.
struct Hitting {
  std::vector<double> probabilities;  ///< That it ever does.
  std::vector<double> times;          ///< Expected steps; infinite if it may never.
};

/// Where a chain ends up, from each state.
struct Absorption {
  Matrix probabilities;       ///< A column for each closed class.
  std::vector<double> times;  ///< Expected steps until it is in one.
};

/// A Markov chain of any order whose M states are observed (docs/chains.md). Immutable, cheap to
/// copy and safe to share among threads. Logarithms are natural.
///
/// The next state is drawn from the longest context that the sequence ends with. The schema's one
/// column names the states with its symbols.
class MarkovChain {
 public:
  /// Of order 1. Throws Error unless the parts agree in size and each distribution sums to 1.
  MarkovChain(std::span<const double> start, const Transitions& transitions, Schema schema = {});
  /// The context without a history is the start; alone, it makes a chain of order 0. Otherwise each
  /// single state needs a context, as does each history less its last state.
  MarkovChain(std::size_t states, std::vector<Context> contexts, Schema schema = {});

  std::size_t states() const;
  std::size_t order() const;
  /// By length, and then by history.
  std::span<const Context> contexts() const;
  const Schema& schema() const { return *schema_; }
  /// By default a state's name is its number.
  std::string name(State state) const;
  /// The names, with spaces between them.
  std::string name(std::span<const State> history) const;
  std::vector<double> start() const { return distribution({}); }

  /// Of one column of states, summed over the sequences, each times its weight. Missing states are
  /// marginalised. A value that is no state throws DataError.
  double log_likelihood(const Sequences& data, Execution execution = {}) const;
  /// One for each sequence.
  std::vector<double> log_likelihoods(const Sequences& data, Execution execution = {}) const;
  /// Throws ImpossibleSequence for the first sequence of probability zero.
  void require_possible(const Sequences& data) const;

  /// The states that follow `history`, or without one a whole sequence.
  Buffer<State> sample(std::size_t steps, std::uint64_t seed = 0,
                       std::span<const State> history = {}) const;
  /// Of the state that comes `steps` after the last of `history`.
  std::vector<double> distribution(std::span<const State> history, std::size_t steps = 1) const;

  /// A row for each closed class: the share of its time that the chain spends in each state.
  Matrix stationary_distributions() const;
  /// These three throw Error if there are several closed classes.
  std::vector<double> stationary() const;
  double entropy_rate() const;  ///< In nats per step.
  std::size_t period() const;
  /// Whether there is one class, and its period is 1.
  bool ergodic() const;

  /// The same process as a chain of order 1, whose states are the contexts. What follows throws
  /// Error above order 1, and can be asked of that chain.
  MarkovChain first_order() const;

  /// M x M: the probability of being in the column's state `steps` after the row's.
  Matrix transitions(std::size_t steps = 1) const;
  /// In the order of their lowest states.
  std::vector<CommunicatingClass> classes() const;
  Absorption absorption() const;
  Hitting hitting(std::span<const State> targets) const;
  /// The mean length of a visit to each state.
  std::vector<double> expected_durations() const;
  /// M x `longest`: the probability that a visit lasts 1, 2, ... steps.
  Matrix durations(std::size_t longest) const;

 private:
  /// The table, for a question that only orders 0 and 1 can answer.
  const ContextTable& by_state() const;

  std::shared_ptr<const ContextTable> table_;
  std::shared_ptr<const Schema> schema_;
};

/// The chain that a model's hidden states follow. Silent states are crossed, and ends become states
/// that absorb. With durations a state is one at some age: "a@3" is the third row of a stay in "a".
/// Throws Error if the transitions depend on covariates.
MarkovChain hidden_chain(const Hmm& model);

}  // namespace onegin
