#include "inference/tally.hpp"

#include <algorithm>

#include "base/moments.hpp"

namespace onegin::inference {

Statistics empty_statistics(const Problem& problem) {
  Statistics statistics{.start = std::vector<double>(problem.states()),
                        .end = std::vector<double>(problem.states()),
                        .transitions = std::vector<double>(problem.transitions.weights().size()),
                        .layout = problem.evidence.statistics_layout()};
  statistics.emissions.resize(layout_size(statistics.layout));
  return statistics;
}

Tally::Tally(const Problem& problem) : problem_(problem), statistics_(empty_statistics(problem)) {}

void Tally::add(const Batch& batch, std::size_t first, const kernels::Pairs& pairs,
                double* posteriors) {
  add_ends(batch, first, pairs.steps, posteriors);
  batch.accumulate(first, pairs.steps, posteriors, statistics_.emissions);

  const Operators& operators = problem_.transitions.operators();
  const std::size_t states = problem_.states();
  // A matrix product needs the lanes transposed, which few states do not repay.
  if (pairs.arithmetic == Arithmetic::scaled && operators.dense() &&
      (states >= 8 || pairs.width == 1)) {
    if (products_.empty()) products_.assign(states * kernels::dense_count_stride(states), 0);
    kernels::count_dense(pairs, states, products_.data());
  } else {
    batch.count_moves(pairs, statistics_.transitions.data());
  }
}

void Tally::add_ends(const Batch& batch, std::size_t first, std::size_t count,
                     const double* posteriors) {
  if (first > 0 && first + count < batch.legs().back()->rows) return;
  const std::size_t width = batch.width();
  const std::size_t states = problem_.states();
  const auto add = [&](std::size_t step, std::size_t lane, std::vector<double>& to) {
    const double* from = posteriors + (step - first) * states * width + lane;
    for (std::size_t state = 0; state < states; ++state) to[state] += from[state * width];
  };
  for (std::size_t lane = 0; lane < batch.legs().size(); ++lane) {
    const Leg& leg = *batch.legs()[lane];
    if (first == 0 && leg.returned == nullptr) add(0, lane, statistics_.start);
    if (leg.reached == nullptr && first < leg.rows && leg.rows <= first + count) {
      add(leg.rows - 1, lane, statistics_.end);
    }
  }
}

Statistics Tally::finish() && {
  const Transitions& transitions = problem_.transitions;
  const auto offsets = transitions.offsets();
  const auto destinations = transitions.destinations();
  const auto weights = transitions.weights();
  const std::size_t stride = kernels::dense_count_stride(problem_.states());
  for (std::size_t from = 0; !products_.empty() && from < problem_.states(); ++from) {
    for (std::size_t entry = offsets[from]; entry < offsets[from + 1]; ++entry) {
      if (weights[entry] == 0) continue;
      statistics_.transitions[entry] +=
          weights[entry] * products_[from * stride + destinations[entry]];
    }
  }
  return std::move(statistics_);
}

}  // namespace onegin::inference
