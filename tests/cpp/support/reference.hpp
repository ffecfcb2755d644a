#pragma once

#include <cstddef>
#include <vector>

#include "onegin/matrix.hpp"
#include "onegin/sequences.hpp"

// Plain implementations, in logarithms and extended precision, to check the library against.

namespace onegin::reference {

/// One sequence under a chain.
struct Case {
  std::vector<double> start;
  Matrix transitions;
  std::vector<double> end;
  Matrix log_likelihoods;  ///< T x K.
};

struct Answers {
  double log_likelihood = 0;
  double best_log_probability = 0;
  /// The rest is set only if the sequence is possible.
  Matrix filtered;
  Matrix posteriors;
  Matrix pairs;
  std::size_t impossible_step = 0;
};

/// By the textbook recursions.
Answers recurse(const Case& problem);

/// By going through all K^T paths.
Answers enumerate(const Case& problem);

double log_probability(const Case& problem, const State* path);

}  // namespace onegin::reference
