#pragma once

#include <vector>

#include "inference/batch.hpp"
#include "kernels/join.hpp"

namespace onegin::inference {

/// Statistics of the right shape for a problem, all zero.
Statistics empty_statistics(const Problem& problem);

/// Gathers the statistics of one part of a Schedule.
class Tally {
 public:
  explicit Tally(const Problem& problem);

  /// Adds the block that begins at step `first`. Needs room after `posteriors` for one more step.
  void add(const Batch& batch, std::size_t first, const kernels::Pairs& pairs, double* posteriors);
  Statistics finish() &&;

 private:
  void add_ends(const Batch& batch, std::size_t first, std::size_t count, const double* posteriors);

  const Problem& problem_;
  Statistics statistics_;
  Buffer<double> products_;  ///< Of kernels::count_dense.
};

}  // namespace onegin::inference
