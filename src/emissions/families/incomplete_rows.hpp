#pragma once

#include <cstddef>
#include <cstdint>

#include "base/scratch.hpp"
#include "kernels/gaps.hpp"

namespace onegin {

/// The rows of a block that miss some cells, as a Gaussian with correlated columns treats them.
/// They are packed into tiles of their own, in which rows with as many gaps stand together.
///
/// `out` and `weights` are the whole block's, [tile][state][lane].
class IncompleteRows {
 public:
  IncompleteRows(const Tiles& rows, std::size_t states);

  /// Where few rows are complete, it takes those too, which spares a pass over the whole block.
  bool has_all_rows() const { return count_ == list_.size(); }

  /// Overwrites these rows' log-likelihoods with those of their observed cells.
  void log_likelihoods(std::size_t state, const kernels::Normal& normal, double* out) const;

  /// Adds these rows' expected moments, given their observed cells, to a state's record.
  void accumulate(std::size_t state, const kernels::Normal& normal, const double* weights,
                  double* record) const;

  /// Adds the complete rows to every state's record.
  void accumulate_others(const double* weights, const double* means, double* records) const;

 private:
  struct Entry {
    std::uint32_t gaps;
    std::uint32_t row;
  };

  void find_rows();

  /// Where a row's value for a state stands in `out` or `weights`.
  std::size_t place(std::size_t row, std::size_t state) const {
    return (row / lanes * states_ + state) * lanes + row % lanes;
  }

  Tiles rows_;
  std::size_t states_;
  Scratch<Entry> list_;      ///< By rising number of gaps.
  std::size_t partial_ = 0;  ///< The rest miss every cell, and so say nothing.
  std::size_t count_ = 0;
  Scratch<> values_;
  Scratch<> gaps_;
  Tiles packed_;
};

}  // namespace onegin
