#include "applications/match/lattice.hpp"

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"

namespace onegin::match {
namespace {

using kernels::PairArithmetic;

/// Whether single precision holds every sum of this many costs exactly.
bool sums_are_whole(const Scores& costs, std::size_t terms) {
  const double open = costs.moves[pairing][deletion];
  const auto is_whole = [](double cost) { return 4 * cost == std::floor(4 * cost); };
  return !costs.learnt() && is_whole(costs.unequal) && is_whole(costs.gap) && is_whole(open) &&
         4 * std::max(costs.unequal, costs.gap + open) * static_cast<double>(terms) < 0x1p24;
}

std::vector<Code> marked(const std::vector<Code>& text, Code start_mark) {
  std::vector<Code> codes(text.size() + 2, start_mark);
  std::copy(text.begin(), text.end(), codes.begin() + 1);
  ++codes.back();
  return codes;
}

/// The symbols that a sweep takes to reach the points from `low` to `high`, in its order.
std::vector<Code> in_order(const std::vector<Code>& text, std::size_t low, std::size_t high,
                           Direction direction) {
  if (direction == Direction::forward) return {&text[low], &text[high] + 1};
  return {std::reverse_iterator(&text[high + 1] + 1), std::reverse_iterator(&text[low + 1])};
}

/// Gives the strip each run of rows that fits the fastest cache.
template <class Sweep>
void for_each_strip(kernels::PairStrip& strip, std::span<const Code> rows, Sweep sweep) {
  const std::size_t height = strip.arithmetic == PairArithmetic::best_whole ? 512 : 256;
  for (std::size_t row = 0; row < rows.size(); row += height) {
    strip.rows.keys = rows.subspan(row, std::min(height, rows.size() - row));
    sweep();
    if (strip.kept != nullptr) strip.kept += height * (strip.columns.keys.size() + 1);
  }
}

}  // namespace

std::pair<Region, Region> split(Region region, Region seam, std::size_t from, std::size_t to) {
  const auto part = [](const Cells& cells, std::size_t first, std::size_t columns) {
    return Cells(&cells[first], &cells[first + columns] + 1);
  };
  Region upper = {region.top, seam.bottom, region.left, to};
  upper.above = part(region.above, 0, upper.columns());
  upper.below = part(seam.below, region.right - to, upper.columns());
  Region lower = {seam.top, region.bottom, from, region.right};
  lower.above = part(seam.above, from - region.left, lower.columns());
  lower.below = part(region.below, 0, lower.columns());
  return {std::move(upper), std::move(lower)};
}

Lattice::Lattice(const Model& model, const Scores& scores, const CodedPair& pair,
                 Execution execution)
    : scores_(scores),
      execution_(execution),
      start_mark_(static_cast<Code>(pair.symbols.size())),
      first_(marked(pair.first, start_mark_)),
      second_(marked(pair.second, start_mark_)),
      arithmetic_(scores.are_costs ? PairArithmetic::best : PairArithmetic::total) {
  if (scores.learnt()) places_ = model.places(pair);
  if (scores.are_costs && sums_are_whole(scores, first_.size() + second_.size())) {
    arithmetic_ = PairArithmetic::best_whole;
  }
}

Region Lattice::whole() const {
  Cells edge(second_.size(), kernels::unreached_cell(arithmetic_));
  edge[0].next[pairing] = scores_.one();
  edge[0].exponent = 0;
  return {0, first_.size() - 2, 0, second_.size() - 2, edge, edge};
}

double Lattice::pair_score(Code first, Code second) const {
  if (!scores_.learnt()) return first == second ? scores_.one() : scores_.unequal;
  if (std::max(first, second) >= start_mark_) {
    return first > start_mark_ ? scores_.end : scores_.one();
  }
  if (first == second) return scores_.copies[places_[first]];
  return scores_.substitution(places_[first], places_[second]);
}

double Lattice::gap_score(const std::vector<double>& learnt, Code code) const {
  if (!scores_.learnt()) return scores_.gap;
  return code >= start_mark_ ? scores_.one() : learnt[places_[code]];
}

std::array<double, 3> Lattice::emissions(std::size_t row, std::size_t column) const {
  return {pair_score(first_[row], second_[column]), gap_score(scores_.deletions, first_[row]),
          gap_score(scores_.insertions, second_[column])};
}

Region Lattice::meet(Region region) const {
  constexpr std::size_t cells_worth_a_thread = 1'000'000;
  const std::size_t row = region.is_small() ? region.bottom : (region.top + region.bottom) / 2;
  const auto approach = [&](std::size_t side) {
    if (side == 0) sweep(region, Direction::forward, row + 1 - region.top, region.above, nullptr);
    if (side == 1) sweep(region, Direction::backward, region.bottom - row, region.below, nullptr);
  };
  if (region.rows() * region.columns() >= cells_worth_a_thread) {
    parallel_for(2, thread_count(execution_.threads), approach);
  } else {
    approach(0);
    approach(1);
  }
  region.top = row + 1;
  region.bottom = row;
  return region;
}

KeptCells Lattice::keep(const Region& region, Direction direction) const {
  Cells edge = direction == Direction::forward ? region.above : region.below;
  KeptCells kept{edge.size(),
                 Cells((region.rows() + 1) * edge.size(), kernels::unreached_cell(arithmetic_))};
  std::copy(edge.begin(), edge.end(), kept.cells.begin());
  sweep(region, direction, region.rows(), edge, &kept.cells[kept.width]);
  return kept;
}

// The backward recursion is the forward one on reversed texts, with the transitions transposed.
void Lattice::sweep(const Region& region, Direction direction, std::size_t rows, Cells& edge,
                    PairCell* kept) const {
  if (rows == 0) return;
  std::vector<Code> down = in_order(first_, region.top, region.bottom, direction);
  down.resize(rows);
  const std::vector<Code> across = in_order(second_, region.left, region.right, direction);
  kernels::PairStrip strip{.arithmetic = arithmetic_,
                           .moves = scores_.moves,
                           .columns = {across},
                           .equal = scores_.one(),
                           .unequal = scores_.unequal,
                           .gap = scores_.gap,
                           .edge = edge.data(),
                           .kept = kept};
  for (std::size_t from = 0; direction == Direction::backward && from < 3; ++from) {
    for (std::size_t to = 0; to < 3; ++to) strip.moves[from][to] = scores_.moves[to][from];
  }
  if (scores_.learnt()) return sweep_learnt(strip, down);
  for_each_strip(strip, down, [&] { kernels::sweep_pairs(strip); });
}

// Each strip has a table of the symbols that it holds, so a large alphabet costs no more than the
// cells do.
void Lattice::sweep_learnt(kernels::PairStrip strip, std::span<const Code> rows) const {
  struct Side {
    Renumbering symbols;
    std::vector<Code> keys;
    std::vector<double> gaps;
  };
  const auto describe = [&](kernels::PairSide& view, const std::vector<double>& gaps,
                            std::size_t stride, Side& side) {
    side.symbols.clear();
    side.keys.resize(view.keys.size());
    side.gaps.resize(view.keys.size());
    for (std::size_t index = 0; index < view.keys.size(); ++index) {
      side.keys[index] = side.symbols.add(view.keys[index]) * static_cast<Code>(stride);
      side.gaps[index] = gap_score(gaps, view.keys[index]);
    }
    view = {side.keys, side.gaps.data()};
  };
  Side down;
  Side across;
  describe(strip.columns, scores_.insertions, 1, across);
  std::vector<double> table;
  for_each_strip(strip, rows, [&] {
    describe(strip.rows, scores_.deletions, across.symbols.codes().size(), down);
    table.clear();
    table.reserve(down.symbols.codes().size() * across.symbols.codes().size());
    for (const Code first : down.symbols.codes()) {
      for (const Code second : across.symbols.codes()) table.push_back(pair_score(first, second));
    }
    strip.table = table.data();
    kernels::sweep_pairs(strip);
  });
}

}  // namespace onegin::match
