#pragma once

#include <cstddef>

#include "base/scratch.hpp"
#include "kernels/sweep.hpp"
#include "onegin/emissions.hpp"

namespace onegin {

/// The emissions of one row after another, evaluated a tile at a time. Borrows its arguments, which
/// must agree in their columns. Rows must be asked for in order.
class RowEvidence {
 public:
  RowEvidence(const Emissions& emissions, const Sequences& data)
      : emissions_(emissions),
        data_(data),
        states_(emissions.states()),
        tiles_((states_ + data.columns()) * lanes) {}

  /// The row's log-likelihood under each state, `lanes` apart.
  const double* logs(std::size_t row) {
    if (row >= end_) evaluate(row);
    return &tiles_[row + lanes - end_];
  }

  /// Writes a row's emissions as a sweep of width 1 takes them, and returns their offset. Scaled
  /// ones need room for a whole number of vectors.
  double load(kernels::Arithmetic arithmetic, std::size_t row, double* out);

 private:
  void evaluate(std::size_t first);
  bool evaluate_lone_row() const;
  double load_wide(std::size_t lane, double* out) const;

  const Emissions& emissions_;
  const Sequences& data_;
  std::size_t states_;
  Scratch<> tiles_;      ///< The log-likelihoods, and then the values of a lone row.
  std::size_t end_ = 0;  ///< The row after those in `tiles_`.
};

}  // namespace onegin
