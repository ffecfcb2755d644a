#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "applications/match/model.hpp"
#include "base/numbers.hpp"

// An alignment is a path through points (i, j), each after i symbols of the first text and j of the
// second. Each text has a mark before it, as symbol 0, and another after it. Every path pairs the
// marks, so starting and ending are steps like any other.

namespace onegin::match {

using kernels::PairCell;
using Cells = std::vector<PairCell>;

/// A rectangle of points, bounds included, with all that matters of the paths outside it. A
/// *seam* is one of no rows, which lies between two.
struct Region {
  std::size_t rows() const { return bottom + 1 - top; }
  std::size_t columns() const { return right + 1 - left; }

  std::size_t top = 0;
  std::size_t bottom = 0;
  std::size_t left = 0;
  std::size_t right = 0;
  Cells above;  ///< Forward cells of the row above, from column left - 1 to right.
  Cells below;  ///< Backward cells of the row below, from column right + 1 down to left.
  /// If finite, only paths from corner to corner with at most this many gaps matter.
  double most_gaps = infinity;
};

/// The parts of a region above and below a seam, for the paths that leave the upper one from the
/// columns `from` to `to`.
std::pair<Region, Region> split(Region region, Region seam, std::size_t from, std::size_t to);

/// The paths that cross a seam by one move from one point.
struct Crossing {
  std::size_t column;
  Move move;
  std::array<double, 3> factors;  ///< The scores before it, of it and after it.
  double exponent;
};

/// Every cell of a region in one direction, counted from the corner where that begins.
struct KeptCells {
  double exponent(std::size_t row, std::size_t column) const { return cells.at(row, column, 3); }
  /// The score, or for plane 3 the exponent, of the cell from which a move reaches this one.
  double before(std::size_t row, std::size_t column, std::size_t move, std::size_t plane) const {
    const auto of = [&](const PairCell& cell) {
      return plane == 3 ? cell.exponent : cell.next[plane];
    };
    if (move != insertion && row-- == 0) return of(entry[column + move]);
    if (move != deletion && column-- == 0) return of(exit[0]);  // No path reaches that.
    return cells.at(row, column, plane);
  }
  /// Of forward cells: the seam under their region.
  Region seam_below(const Region& region) const {
    return {region.bottom + 1, region.bottom, region.left, region.right, exit, region.below};
  }

  const Cells& entry;  ///< The region's edge, from which the sweep began.
  Cells exit;          ///< Its last row, in the same form.
  kernels::PairCells cells;
};

enum class Direction { forward, backward };

/// Two texts under one model's costs or weights. Keeps a reference to those.
class Lattice {
 public:
  Lattice(const Model& model, const Scores& scores, const CodedPair& pair, Execution execution);

  const Scores& scores() const { return scores_; }
  Region whole() const;
  /// Whether all its cells may be kept.
  bool is_small(const Region& region) const;
  bool equal(std::size_t row, std::size_t column) const { return first_[row] == second_[column]; }
  /// For each move, the score of the symbols that it takes to reach a point.
  std::array<double, 3> emissions(std::size_t row, std::size_t column) const;

  /// Sweeps a region from above and from below, and returns the seam at which the two meet: in
  /// the middle, unless the region is small.
  Region meet(Region region) const;
  template <class Visit>
  void for_each_crossing(const Region& seam, Visit visit) const;
  KeptCells keep(const Region& region, Direction direction) const;

 private:
  double pair_score(Code first, Code second) const;
  double gap_score(const std::vector<double>& learnt, Code code) const;
  /// Moves `edge` over this many of the region's rows, which are one strip if they are kept.
  void sweep(const Region& region, Direction direction, std::size_t rows, Cells& edge,
             const kernels::PairCells* kept) const;
  void sweep_learnt(kernels::PairStrip strip, std::span<const Code> rows) const;

  const Scores& scores_;
  Execution execution_;
  Code start_mark_;           ///< The end's is the next code.
  std::vector<Code> first_;   ///< With its marks.
  std::vector<Code> second_;  ///< The same.
  std::vector<Code> places_;  ///< In a learnt alphabet.
  kernels::PairArithmetic arithmetic_;
};

template <class Visit>
void Lattice::for_each_crossing(const Region& seam, Visit visit) const {
  const PairCell unreached = kernels::unreached_cell(arithmetic_);
  for (std::size_t column = seam.left; column <= seam.right; ++column) {
    const PairCell& before = seam.above[column + 1 - seam.left];
    for (const Move move : {pairing, deletion}) {
      const PairCell& after = seam.below[seam.right - column + move];
      if (before.next[move] == unreached.next[move] || after.next[move] == unreached.next[move]) {
        continue;
      }
      const double emission = move == pairing ? pair_score(first_[seam.top], second_[column + 1])
                                              : gap_score(scores_.deletions, first_[seam.top]);
      visit(Crossing{column,
                     move,
                     {before.next[move], emission, after.next[move]},
                     before.exponent + after.exponent});
    }
  }
}

}  // namespace onegin::match
