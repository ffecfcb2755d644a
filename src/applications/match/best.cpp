#include "applications/match/best.hpp"

#include <algorithm>
#include <utility>

#include "applications/match/lattice.hpp"
#include "applications/match/levenshtein.hpp"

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
      costs[move] += kept.before(row - region.top, column - region.left, move, move);
      costs[move] += lattice.scores().moves[move][next];
    }
    next = std::min_element(costs.begin(), costs.end()) - costs.begin();
    edits += next == pairing && lattice.equal(row, column) ? '=' : "XDI"[next];
    row -= next == insertion ? 0 : 1;
    column -= next == deletion ? 0 : 1;
  }
  return cost_of(exit);
}

/// Of a region whose path costs at most this much between its edges.
double most_gaps(const Scores& costs, double cost) {
  return costs.learnt() || costs.gap == 0 ? infinity : cost / costs.gap;
}

/// The cost of the one path that enters by a confined edge.
double entry_cost(const Cells& edge) {
  return std::min(edge[0].next[pairing], edge[1].next[deletion]);
}

/// Adds the edits that reach the region's points, last first, by Hirschberg's halving.
double trace_region(const Lattice& lattice, Region region, std::string& edits) {
  if (lattice.is_small(region)) return trace_small(lattice, region, edits);
  Region seam = lattice.meet(region);
  const Crossing crossing = cheapest_crossing(lattice, seam);
  confine(seam, crossing);
  auto [upper, lower] = split(std::move(region), std::move(seam), crossing.column, crossing.column);
  upper.most_gaps = most_gaps(lattice.scores(), crossing.factors[0] - entry_cost(upper.above));
  lower.most_gaps = most_gaps(lattice.scores(), crossing.factors[2] - entry_cost(lower.below));
  trace_region(lattice, std::move(lower), edits);
  trace_region(lattice, std::move(upper), edits);
  return cost_of(crossing);
}

/// The best alignment under unit costs is quick to find, and bounds the best under any fixed ones.
Region bounded_whole(const Lattice& lattice, const CodedPair& pair) {
  Region whole = lattice.whole();
  const Scores& costs = lattice.scores();
  if (costs.learnt() || whole.rows() < 1000) return whole;
  std::string edits;
  levenshtein_distance(pair, edits);
  double cost = 0;
  for (std::size_t state = pairing; const char edit : edits) {
    const Move move = edit == 'D' ? deletion : (edit == 'I' ? insertion : pairing);
    cost += costs.moves[std::exchange(state, move)][move];
    if (edit != '=') cost += edit == 'X' ? costs.unequal : costs.gap;
  }
  whole.most_gaps = most_gaps(costs, cost);
  return whole;
}

}  // namespace

double least_cost(const Model& model, const CodedPair& pair, Execution execution) {
  if (model.is_levenshtein()) return static_cast<double>(levenshtein_distance(pair));
  const Lattice lattice(model, model.costs, pair, execution);
  return cost_of(cheapest_crossing(lattice, lattice.meet(bounded_whole(lattice, pair))));
}

double least_cost(const Model& model, const CodedPair& pair, Execution execution,
                  std::string& edits) {
  if (model.is_levenshtein()) return static_cast<double>(levenshtein_distance(pair, edits));
  const Lattice lattice(model, model.costs, pair, execution);
  edits.clear();
  const double cost = trace_region(lattice, bounded_whole(lattice, pair), edits);
  std::reverse(edits.begin(), edits.end());
  return cost;
}

}  // namespace onegin::match
