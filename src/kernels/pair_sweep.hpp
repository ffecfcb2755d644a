#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/numbers.hpp"
#include "base/scratch.hpp"

// The recursion of a pair HMM over a strip of rows, an anti-diagonal at a time. Its states, in
// order, take a symbol of both texts, of the rows' text alone, and of the columns' text alone.

namespace onegin::kernels {

enum class PairArithmetic {
  best,        ///< The least sum of costs.
  best_whole,  ///< The same in WholeCost, for plain emissions.
  total,       ///< The sum of products of weights, each from 1e-100 to 1.
};

/// A cost as a 32-bit count of quarters.
struct WholeCost {
  static constexpr double parts = 4;
  /// No sum of costs may reach half of this.
  static constexpr std::int32_t unreached = 1 << 30;

  static std::int32_t pack(double cost) {
    return static_cast<std::int32_t>(std::min<double>(cost * parts, unreached));
  }
  static double unpack(std::int32_t count) { return count >= unreached ? infinity : count / parts; }
};

/// For each state, the score of the paths that reach a cell and go on in that state.
struct PairCell {
  std::array<double, 3> next;
  double exponent;  ///< Of `total`: the power of two by which to multiply them.
};

inline PairCell unreached_cell(PairArithmetic arithmetic) {
  // An exponent below that of any path, which is still a whole number.
  if (arithmetic == PairArithmetic::total) return {{0, 0, 0}, -0x1p50};
  return {{infinity, infinity, infinity}, 0};
}

/// Every cell of a strip, as the kernel holds it: [anti-diagonal][state, then any exponent][row].
class PairCells {
 public:
  PairCells(PairArithmetic arithmetic, std::size_t rows, std::size_t columns)
      : whole_(arithmetic == PairArithmetic::best_whole),
        planes_(arithmetic == PairArithmetic::total ? 4 : 3),
        rows_(rows),
        values_((rows + columns) * planes_ * rows / (whole_ ? 2 : 1) + 1) {}

  /// A state's score, or for plane 3 the exponent.
  double at(std::size_t row, std::size_t column, std::size_t plane) const {
    return whole_ ? WholeCost::unpack(diagonal<std::int32_t>(row + column, plane)[row])
                  : diagonal<double>(row + column, plane)[row];
  }
  template <class T>
  T* diagonal(std::size_t step, std::size_t plane) const {
    return reinterpret_cast<T*>(values_.data()) + (step * planes_ + plane) * rows_;
  }

 private:
  bool whole_;
  std::size_t planes_;
  std::size_t rows_;
  Scratch<double> values_;
};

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
  /// Only the first two states count. No path comes from the left of the strip.
  PairCell* edge = nullptr;
  const PairCells* kept = nullptr;  ///< Null, or receives every cell.
};

void sweep_pairs(const PairStrip& strip);

}  // namespace onegin::kernels
