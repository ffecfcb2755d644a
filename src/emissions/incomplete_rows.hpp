#pragma once

#include <cstddef>

#include "base/scratch.hpp"
#include "onegin/tiles.hpp"

namespace onegin {

/// The rows of a block that miss some cells, as a Gaussian with correlated columns treats them.
/// They are packed into tiles of their own, since each needs its own factorisation.
///
/// `out` and `weights` are the whole block's, [tile][state][lane].
class IncompleteRows {
 public:
  IncompleteRows(const Tiles& rows, std::size_t states);

  /// Overwrites these rows' log-likelihoods with those of their observed cells.
  void log_likelihoods(std::size_t state, const double* mean, const double* covariance,
                       double* out) const;

  /// Adds these rows' expected moments, given their observed cells, to a state's record.
  void accumulate(std::size_t state, const double* mean, const double* covariance,
                  const double* weights, double* record) const;

  /// Adds the complete rows to every state's record.
  void accumulate_others(const double* weights, const double* means, double* records) const;

 private:
  /// Where a row's value for a state stands in `out` or `weights`.
  std::size_t place(std::size_t row, std::size_t state) const {
    return (row / lanes * states_ + state) * lanes + row % lanes;
  }

  Tiles rows_;
  std::size_t states_;
  /// The rows that miss some cells, and then those that miss all and so say nothing.
  Scratch<std::size_t> list_;
  std::size_t partial_ = 0;
  std::size_t count_ = 0;
  Scratch<> values_;
  Tiles packed_;
};

}  // namespace onegin
