#pragma once

#include <cstddef>

#include "base/scratch.hpp"
#include "emissions/observed.hpp"
#include "kernels/sweep.hpp"

namespace onegin {

/// The emissions of one row after another, evaluated a tile at a time. Borrows its arguments.
class RowEvidence {
 public:
  RowEvidence(const Emissions& emissions, const Sequences& data);

  /// Writes a row's emissions as a sweep of width 1 takes them, and returns their offset. Scaled
  /// ones need room for a whole number of vectors. Rows must be asked for in order.
  double load(kernels::Arithmetic arithmetic, std::size_t row, double* out);

 private:
  double load_wide(std::size_t lane, double* out) const;

  Observed observed_;
  std::size_t states_;
  Scratch<> logs_;
  std::size_t end_ = 0;  ///< The row after those in `logs_`.
};

}  // namespace onegin
