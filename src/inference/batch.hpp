#pragma once

#include <cstddef>
#include <span>

#include "inference/inference.hpp"
#include "inference/operators.hpp"
#include "kernels/join.hpp"

namespace onegin::inference {

/// The work of one lane: a sequence, or a slice of one, with the vectors at its two ends.
///
/// Vectors are K logarithms; a null `exit` is all zeros. Successive slices share a row, at which
/// the earlier one's `reached` is the later one's true `entry`, and the later one's `returned` is
/// the earlier one's true `exit`. Neither kind includes that row's emission.
struct Leg {
  std::size_t sequence = 0;
  std::size_t first = 0;
  std::size_t rows = 0;
  const double* entry = nullptr;  ///< The forward weights at the first row.
  const double* exit = nullptr;   ///< The backward weights at the last row.
  double* reached = nullptr;      ///< Receives the forward weights at the last row, at most 0.
  double* returned = nullptr;     ///< Receives the backward weights at the first row, at most 0.
  /// Receives what was subtracted from `reached`, or without that the log weight of all paths.
  double score = 0;
  State last_state = 0;  ///< Receives that of the best path, for Arithmetic::best.

  std::size_t last() const { return first + rows - 1; }
  /// The rows whose results are this leg's to write: a shared row belongs to the later slice.
  std::size_t own_rows() const { return reached == nullptr ? rows : rows - 1; }
};

using Legs = std::span<Leg* const>;

/// Legs that run side by side, longest first. Step t is row `first + t` of each.
///
/// Emissions always work on full tiles, so the rows of a lone leg are dealt out over the lanes for
/// them and collected again.
class Batch {
 public:
  Batch(const Problem& problem, Legs legs, Arithmetic arithmetic);

  const Problem& problem() const { return problem_; }
  Legs legs() const { return legs_; }
  Arithmetic arithmetic() const { return arithmetic_; }
  std::size_t states() const { return problem_.states(); }
  std::size_t width() const { return legs_.size() == 1 ? 1 : lanes; }
  std::size_t steps() const { return legs_.front()->rows; }
  /// The steps that are worked on together, few enough to stay in the cache.
  std::size_t block() const { return block_; }
  /// The values in one plane of a vector of weights, and in the whole of it.
  std::size_t plane() const { return plane_; }
  std::size_t stride() const { return kernels::planes(arithmetic_) * plane_; }
  /// The values in one step's emissions.
  std::size_t emission_stride() const { return kernels::planes(arithmetic_) * states() * width(); }

  /// Writes the emissions of `count` steps from `step` on, and their offsets.
  void load(std::size_t step, std::size_t count, double* emissions, double* offsets) const;
  /// Adds those steps to the statistics of the emissions. Needs room after `posteriors` for one
  /// more step.
  void accumulate(std::size_t step, std::size_t count, double* posteriors,
                  std::span<double> statistics) const;
  /// Adds the expected count of each of the transitions.
  void count_moves(kernels::Pairs pairs, double* counts) const;
  /// Copies their probabilities to each leg's own rows of `out`, pooled as the problem reports
  /// them.
  void write(std::size_t step, std::size_t count, const double* probabilities, double* out) const;

 private:
  kernels::Block rows_of(std::size_t step, std::size_t count) const;
  void evaluate(const kernels::Block& block, double* emissions, double* offsets) const;
  void write_columns(std::size_t step, std::size_t count, std::size_t columns,
                     const double* probabilities, double* out) const;

  const Problem& problem_;
  Legs legs_;
  Arithmetic arithmetic_;
  std::size_t plane_;
  std::size_t block_;
};

}  // namespace onegin::inference
