#pragma once

#include <array>
#include <cstddef>

#include "base/scratch.hpp"
#include "emissions/observed.hpp"
#include "kernels/sweep.hpp"

namespace onegin {

/// The emissions of one row after another, evaluated a tile at a time. Borrows its arguments.
class RowEvidence {
 public:
  RowEvidence(const Emissions& emissions, const Sequences& data);

  /// Writes a row's emissions as a sweep of width 1 takes them, and returns their offset.
  double load(kernels::Arithmetic arithmetic, std::size_t row, double* out);

 private:
  void evaluate(kernels::Arithmetic arithmetic, std::size_t first, double* tile) const;
  /// An arithmetic's offsets, and after them its emissions.
  double* tile_of(kernels::Arithmetic arithmetic) const {
    return &tiles_[static_cast<std::size_t>(arithmetic) * (1 + 2 * states_) * lanes];
  }

  Observed observed_;
  std::size_t states_;
  Scratch<> tiles_;
  std::array<std::size_t, 3> ends_{};  ///< The row after each arithmetic's tile.
};

}  // namespace onegin
