#include "applications/match/lattice.hpp"

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"

namespace onegin::match {
namespace {

using kernels::PairArithmetic;

/// Whether WholeCost holds every sum of this many costs.
bool sums_are_whole(const Scores& costs, std::size_t terms) {
  using kernels::WholeCost;
  const double open = costs.moves[pairing][deletion];
  const auto is_whole = [](double cost) {
    return WholeCost::unpack(WholeCost::pack(cost)) == cost;
  };
  const double most = std::max(costs.unequal, costs.gap + open) * static_cast<double>(terms);
  return !costs.learnt() && is_whole(costs.unequal) && is_whole(costs.gap) && is_whole(open) &&
         WholeCost::pack(most) < WholeCost::unreached / 2;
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

/// The most rows whose anti-diagonals fit the fastest cache.
std::size_t strip_height(PairArithmetic arithmetic) {
  return arithmetic == PairArithmetic::best_whole ? 512 : 256;
}

/// Gives the strip each run of rows, and calls `sweep(first row)`.
template <class Sweep>
void for_each_strip(kernels::PairStrip& strip, std::span<const Code> rows, Sweep sweep) {
  const std::size_t height = strip_height(strip.arithmetic);
  for (std::size_t row = 0; row < rows.size(); row += height) {
    strip.rows.keys = rows.subspan(row, std::min(height, rows.size() - row));
    sweep(row);
  }
}

/// Sweeps only the columns that a path with few enough gaps can reach.
void sweep_band(kernels::PairStrip strip, std::span<const Code> rows, const Region& region) {
  constexpr double margin = 3;  // Paths enter and leave beside the corners.
  const std::span<const Code> columns = strip.columns.keys;
  const double shift = static_cast<double>(region.columns()) - static_cast<double>(region.rows());
  const auto column_at = [&](std::size_t row, double side) {
    const double stray = std::max(region.most_gaps, std::abs(shift)) / 2 + margin;
    const double column = static_cast<double>(row) + shift / 2 + side * stray;
    return static_cast<std::size_t>(std::clamp(column, 0.0, static_cast<double>(columns.size())));
  };
  PairCell* const edge = strip.edge;
  for_each_strip(strip, rows, [&](std::size_t row) {
    const std::size_t begin = column_at(row, -1);
    std::fill(strip.edge, edge + begin, kernels::unreached_cell(strip.arithmetic));
    strip.edge = edge + begin;
    strip.columns.keys = columns.first(column_at(row + strip.rows.keys.size(), 1)).subspan(begin);
    kernels::sweep_pairs(strip);
  });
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

bool Lattice::is_small(const Region& region) const {
  // A trace visits few of the kept cells, but a sum visits them all.
  const std::size_t height = strip_height(arithmetic_);
  const std::size_t most = scores_.are_costs ? 2 * height * height : 8192;
  const std::size_t rows = region.rows();
  return rows == 1 || (rows <= height && rows * (rows + region.columns()) <= most);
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
  const std::size_t row = is_small(region) ? region.bottom : (region.top + region.bottom) / 2;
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
  const Cells& entry = direction == Direction::forward ? region.above : region.below;
  KeptCells kept{entry, entry, {arithmetic_, region.rows(), region.columns()}};
  sweep(region, direction, region.rows(), kept.exit, &kept.cells);
  return kept;
}

// The backward recursion is the forward one on reversed texts, with the transitions transposed.
void Lattice::sweep(const Region& region, Direction direction, std::size_t rows, Cells& edge,
                    const kernels::PairCells* kept) const {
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
  if (kept == nullptr) return sweep_band(strip, down, region);
  strip.rows.keys = down;
  kernels::sweep_pairs(strip);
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
  for_each_strip(strip, rows, [&](std::size_t /*row*/) {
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
