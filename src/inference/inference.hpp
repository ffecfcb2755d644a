#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "inference/evidence.hpp"
#include "onegin/sequences.hpp"
#include "onegin/statistics.hpp"
#include "onegin/transitions.hpp"

// The recursions over whole data sets. All but `log_likelihoods` throw ImpossibleSequence.

namespace onegin::inference {

/// A chain and the evidence about it. Its weights are from 0 to 1 and need not sum to 1.
struct Problem {
  std::span<const double> start;
  const Transitions& transitions;
  std::span<const double> end;  ///< Multiplies each path by its last state's; none means all 1.
  const Evidence& evidence;
  std::span<const std::size_t> offsets;  ///< As in Sequences.
  std::span<const double> weights;       ///< Of the sequences; none means all 1.
  unsigned threads = 0;
  /// For each state, the column of `filter` and of the posteriors that its probability is added to.
  /// None means that each state has its own.
  std::span<const std::size_t> reported;
  Cuts* cuts = nullptr;  ///< If the data are one piece of several.

  std::size_t states() const { return start.size(); }
  std::size_t nodes() const { return transitions.nodes(); }
  std::size_t sequences() const { return offsets.size() - 1; }
  std::size_t rows() const { return offsets.back(); }
  std::size_t length(std::size_t sequence) const {
    return offsets[sequence + 1] - offsets[sequence];
  }
  double weight(std::size_t sequence) const { return weights.empty() ? 1 : weights[sequence]; }
};

/// One for each sequence.
std::vector<double> log_likelihoods(const Problem& problem);

/// The sum of a value for each sequence, times the sequence's weight.
double weighted_total(const Problem& problem, std::span<const double> values);

/// Writes T x K probabilities.
void filter(const Problem& problem, double* out);

/// Writes a state for each row, and returns the log weight of each sequence's path.
std::vector<double> viterbi(const Problem& problem, State* out);

/// What `smooth` is to produce; null means not wanted. All of it is multiplied by the weights.
struct Smoothed {
  double* posteriors = nullptr;  ///< T x K.
  double* pairs = nullptr;       ///< K x K for each two successive rows; not with silent nodes.
  Statistics* statistics = nullptr;
};

void smooth(const Problem& problem, const Smoothed& out);

}  // namespace onegin::inference
