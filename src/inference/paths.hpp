#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "inference/inference.hpp"
#include "onegin/random.hpp"

// What the forward weights give beyond one path. These ignore the weights of the sequences, and
// throw ImpossibleSequence.

namespace onegin::inference {

/// Writes a state for each row to each of `paths`, drawn in proportion to the weights of all paths.
/// Returns the log of the sum of those.
double sample_paths(const Problem& problem, std::span<State* const> paths, Random& random);

struct WeightedPath {
  Buffer<State> states;
  double log_weight = 0;
};

/// The `count` heaviest paths through all the sequences, or as many as have weight, heaviest first.
/// Between two rows each takes the best route through any silent nodes.
std::vector<WeightedPath> best_paths(const Problem& problem, std::size_t count);

/// The rows of its sequence on which a prediction for a row rests.
enum class Given { earlier_rows, other_rows };

/// Writes T x K log weights of each row's state, without the evidence of the row itself, and up to
/// a constant for each row.
void predict(const Problem& problem, Given given, double* out);

}  // namespace onegin::inference
