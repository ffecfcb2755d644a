#pragma once

#include <cstddef>

#include "base/scratch.hpp"
#include "kernels/layout.hpp"

namespace onegin {

/// The same rows as they were `lag` steps before, for a lag from 1 up to the emissions' own. A row
/// that its sequence has too few rows before misses at least one of its lags.
inline Tiles earlier(Tiles rows, std::size_t lag) {
  rows.values = rows.values + rows.stride / 2 - (lag - 1) * rows.stride;
  return rows;
}

/// Tiles for emissions with lags. The second half of each holds the rows before its own, or NaN at
/// the start of a sequence. A lane holds successive rows, so longer lags lie in the tiles before.
class LaggedTiles {
 public:
  /// `rows` are those of `block`.
  LaggedTiles(const Sequences& data, const kernels::Block& block, const Tiles& rows,
              std::size_t lags);

  const Tiles& rows() const { return rows_; }

 private:
  void add_history(const Sequences& data, const kernels::Block& block);
  void mark_starts(const Sequences& data, const kernels::Block& block);
  /// `tile` counts from the first of the history, which has `lags_ - 1`.
  double* previous(std::size_t tile) const { return &values_[tile * rows_.stride + half_]; }

  std::size_t lags_;
  std::size_t half_;
  Scratch<> values_;
  Tiles rows_;
};

}  // namespace onegin
