#include "applications/match/best.hpp"

#include <algorithm>

#include "base/numbers.hpp"

namespace onegin::match {
namespace {

double cost_of(const Crossing& crossing) {
  return crossing.factors[0] + crossing.factors[1] + crossing.factors[2];
}

Crossing cheapest_crossing(const Lattice& lattice, const Region& seam) {
  Crossing best{.factors = {infinity}};
  lattice.for_each_crossing(seam, [&](const Crossing& crossing) {
    if (cost_of(crossing) < cost_of(best)) best = crossing;
  });
  return best;
}

/// Leaves a seam no other crossing, so that the parts on its two sides agree even among ties.
void confine(Region& seam, const Crossing& crossing) {
  const PairCell unreached = kernels::unreached_cell(kernels::PairArithmetic::best);
  std::fill(seam.above.begin(), seam.above.end(), unreached);
  std::fill(seam.below.begin(), seam.below.end(), unreached);
  const std::size_t move = crossing.move;
  seam.above[crossing.column + 1 - seam.left].next[move] = crossing.factors[0];
  seam.below[seam.right - crossing.column + move].next[move] = crossing.factors[2];
}

double trace_small(const Lattice& lattice, const Region& region, std::string& edits) {
  const KeptCells kept = lattice.keep(region, Direction::forward);
  const Crossing exit = cheapest_crossing(lattice, kept.seam_below(region));
  std::size_t next = exit.move;
  for (std::size_t row = region.bottom, column = exit.column; row + 1 > region.top;) {
    if (row + column == 0) break;  // Only the marks are left.
    std::array<double, 3> costs = lattice.emissions(row, column);
    for (std::size_t move = 0; move < 3; ++move) {
      costs[move] += kept.before(row + 1 - region.top, column + 1 - region.left, move).next[move];
      costs[move] += lattice.scores().moves[move][next];
    }
    next = std::min_element(costs.begin(), costs.end()) - costs.begin();
    edits += next == pairing && lattice.equal(row, column) ? '=' : "XDI"[next];
    row -= next == insertion ? 0 : 1;
    column -= next == deletion ? 0 : 1;
  }
  return cost_of(exit);
}

/// Adds the edits that reach the region's points, last first, by Hirschberg's halving.
double trace_region(const Lattice& lattice, Region region, std::string& edits) {
  if (region.is_small()) return trace_small(lattice, region, edits);
  Region seam = lattice.meet(region);
  const Crossing crossing = cheapest_crossing(lattice, seam);
  confine(seam, crossing);
  auto [upper, lower] = split(std::move(region), std::move(seam), crossing.column, crossing.column);
  trace_region(lattice, std::move(lower), edits);
  trace_region(lattice, std::move(upper), edits);
  return cost_of(crossing);
}

}  // namespace

double least_cost(const Lattice& lattice) {
  return cost_of(cheapest_crossing(lattice, lattice.meet(lattice.whole())));
}

double least_cost(const Lattice& lattice, std::string& edits) {
  edits.clear();
  const double cost = trace_region(lattice, lattice.whole(), edits);
  std::reverse(edits.begin(), edits.end());
  return cost;
}

}  // namespace onegin::match
