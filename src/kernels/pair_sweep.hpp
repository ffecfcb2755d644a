#pragma once

#include <array>
#include <cstdint>
#include <span>

// The recursion of a pair HMM over a strip of rows, an anti-diagonal at a time. Its states, in
// order, take a symbol of both texts, of the rows' text alone, and of the columns' text alone.

namespace onegin::kernels {

enum class PairArithmetic {
  best,        ///< The least sum of costs.
  best_whole,  ///< The same in single precision, for plain emissions and sums that it holds
               ///< exactly.
  total,       ///< The sum of products of weights, each from 1e-100 to 1.
};

/// For each state, the score of the paths that reach a cell and go on in that state.
struct PairCell {
  std::array<double, 3> next;
  double exponent;  ///< Of `total`: the power of two by which to multiply them.
};

/// The cell that no path reaches.
PairCell unreached_cell(PairArithmetic arithmetic);

using PairMoves = std::array<std::array<double, 3>, 3>;

/// The symbols along one side of a strip.
struct PairSide {
  std::span<const std::int32_t> keys;
  const double* gaps = nullptr;  ///< With a table, the score of each symbol alone.
};

struct PairStrip {
  PairArithmetic arithmetic = PairArithmetic::best;
  PairMoves moves{};
  PairSide rows;
  PairSide columns;
  /// Holds the score of two symbols at the sum of their keys. If it is null the emissions are
  /// plain, and the three scores below apply.
  const double* table = nullptr;
  double equal = 0;
  double unequal = 0;
  double gap = 0;
  /// From the column before the first: on entry the row above the strip, and on return its last.
  /// No path comes from the left of the strip.
  PairCell* edge = nullptr;
  /// Null, or receives every row, one after another and each as long as `edge`. The first cell of
  /// each is left as it is.
  PairCell* kept = nullptr;
};

void sweep_pairs(const PairStrip& strip);

}  // namespace onegin::kernels
