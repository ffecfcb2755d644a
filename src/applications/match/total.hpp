#pragma once

#include <cstddef>
#include <functional>

#include "applications/match/lattice.hpp"

// Sums over all the alignments on a lattice of weights.

namespace onegin::match {

double log_total(const Lattice& lattice);

/// A point, with the posterior probability that the path reaches it by one move and leaves by
/// another.
struct Passing {
  /// That it is reached by this move. Point (0, 0) is reached by pairing the marks.
  double arrival(Move move) const { return moves[move][0] + moves[move][1] + moves[move][2]; }

  std::size_t row;
  std::size_t column;
  kernels::PairMoves moves;
};

/// Visits, in order, at least the points whose posterior reaches `least`. Returns `log_total`.
double for_each_passing(const Lattice& lattice, double least,
                        const std::function<void(const Passing&)>& visit);

}  // namespace onegin::match
