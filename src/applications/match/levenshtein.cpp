#include "applications/match/levenshtein.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <utility>

#include "base/scratch.hpp"
#include "kernels/edit_bits.hpp"

namespace onegin::match {
namespace {

using Index = std::ptrdiff_t;
using BitTrace = std::uint64_t[2][lanes];

constexpr Index bit_rows = kernels::bit_strip_rows;
constexpr Index most_checkpoints = 32;

/// The cell after `row` symbols of the first text and `column` of the second, and the most that a
/// path to it may cost.
struct Goal {
  Index row;
  Index column;
  Index bound;
};

/// Adjacent cells of one row. Each holds the cost of some path, and of the best if that leads on to
/// the goal within its bound.
struct Frontier {
  Index last() const { return first + std::ssize(costs) - 1; }
  /// The least that a path through this column can cost.
  Index outlook(Index column, const Goal& goal) const {
    return costs[column - first] + std::abs(goal.column - column - (goal.row - row));
  }

  /// Drops the cells at each end that cannot lead to the goal, and returns whether any can.
  bool narrow(const Goal& goal) {
    Index from = first;
    Index to = std::min(last(), goal.column);
    while (from <= to && outlook(from, goal) > goal.bound) ++from;
    if (from > to) return false;
    while (outlook(to, goal) > goal.bound) --to;
    costs.resize(to + 1 - first);
    costs.erase(costs.begin(), costs.begin() + (from - first));
    first = from;
    return true;
  }

  Index row = 0;
  Index first = 0;
  std::vector<std::int32_t> costs = {0};
};

/// The table of two texts, less the start and the end that they share.
class EditTable {
 public:
  EditTable(const CodedPair& pair, bool traced)
      : rows_(pair.first),
        columns_(pair.second),
        reversed_(columns_.size() + 2 * lanes),
        bits_(std::bit_width(std::max<std::size_t>(pair.symbols.size(), 2) - 1)),
        traced_(traced) {
    start_ = std::mismatch(rows_.begin(), rows_.end(), columns_.begin(), columns_.end()).first -
             rows_.begin();
    rows_ = rows_.subspan(start_);
    columns_ = columns_.subspan(start_);
    end_ = std::mismatch(rows_.rbegin(), rows_.rend(), columns_.rbegin(), columns_.rend()).first -
           rows_.rbegin();
    rows_ = rows_.first(rows_.size() - end_);
    columns_ = columns_.first(columns_.size() - end_);
    std::reverse_copy(columns_.begin(), columns_.end(), reversed_.data() + lanes);
  }

  Index distance() const { return search().first.bound; }

  std::string edits() const {
    std::string edits(end_, '=');
    Goal goal = {std::ssize(rows_), std::ssize(columns_), std::ssize(rows_) + std::ssize(columns_)};
    if (goal.row <= bit_rows) {
      goal = trace_strip({}, goal, edits);
    } else {
      auto [end, checkpoints] = search();
      goal = trace(std::move(checkpoints), end, edits);
    }
    edits.append(goal.column, 'I').append(start_, '=');
    std::reverse(edits.begin(), edits.end());
    return edits;
  }

 private:
  /// Widens the bound until a path keeps to it. How far a pass got tells by how much.
  std::pair<Goal, std::vector<Frontier>> search() const {
    constexpr Index first_slack = 256;
    const Index rows = std::ssize(rows_);
    const Index columns = std::ssize(columns_);
    const Index least = std::abs(rows - columns);
    if (rows == 0 || columns == 0) return {{rows, columns, least}, {Frontier()}};
    for (Index slack = rows > 2 * bit_rows ? first_slack : rows;;) {
      const Goal goal = {rows, columns, std::min(least + slack, std::max(rows, columns))};
      std::vector<Frontier> checkpoints;
      Frontier frontier;
      if (pass(frontier, goal, checkpoints)) {
        return {Goal{rows, columns, frontier.costs.back() + columns - frontier.last()},
                std::move(checkpoints)};
      }
      Index best = rows + columns;
      for (Index column = frontier.first; column <= frontier.last(); ++column) {
        best = std::min(best, frontier.outlook(column, goal));
      }
      slack = std::clamp((best - least) * rows / frontier.row * 5 / 4, slack * 3 / 2, slack * 32);
    }
  }

  /// Moves the frontier down to the goal, or returns false where it dies.
  bool pass(Frontier& frontier, const Goal& goal, std::vector<Frontier>& checkpoints) const {
    const Index spacing = (goal.row - frontier.row - 1) / (bit_rows * most_checkpoints) + 1;
    for (Index strip = 0; frontier.row < goal.row; ++strip) {
      if (traced_ && strip % spacing == 0) checkpoints.push_back(frontier);
      advance(frontier, goal, nullptr);
      if (!frontier.narrow(goal)) return false;
    }
    return true;
  }

  /// The last column that a path to the goal can reach in the next strip.
  static Index reach(const Frontier& frontier, const Goal& goal) {
    const Index spare = goal.bound - frontier.outlook(frontier.last(), goal);
    const Index diagonal = std::max(frontier.last() - frontier.row, goal.column - goal.row);
    return std::min(goal.column, frontier.row + bit_rows + diagonal + spare / 2);
  }

  void advance(Frontier& frontier, const Goal& goal, BitTrace* trace) const {
    const Index height = std::min(bit_rows, goal.row - frontier.row);
    const std::size_t width = reach(frontier, goal) - frontier.first;
    const Scratch<std::uint64_t> rises(width + lanes);
    const Scratch<std::uint64_t> falls(width + lanes);
    std::vector<std::int32_t>& costs = frontier.costs;
    const std::size_t known = costs.size() - 1;
    for (std::size_t column = 0; column < known; ++column) {
      rises[column] = costs[column + 1] > costs[column] ? 1 : 0;
      falls[column] = costs[column + 1] < costs[column] ? 1 : 0;
    }
    std::fill_n(rises.data() + known, width + lanes - known, 1);
    std::fill_n(falls.data() + known, width + lanes - known, 0);
    kernels::sweep_bits({rows_.subspan(frontier.row, height),
                         &reversed_[lanes + columns_.size() - 1 - frontier.first], width, bits_,
                         rises.data(), falls.data(), trace});
    costs.resize(width + 1);
    std::int32_t cost = costs[0] += static_cast<std::int32_t>(height);
    for (std::size_t column = 0; column < width; ++column) {
      costs[column + 1] = cost += static_cast<std::int32_t>(rises[column] - falls[column]);
    }
    frontier.row += height;
  }

  /// Adds the edits that lead to a goal whose bound is its cost, last first, and returns where they
  /// leave the first checkpoint. The rows between two are swept again, and only near the path.
  Goal trace(std::vector<Frontier> checkpoints, Goal goal, std::string& edits) const {
    for (; !checkpoints.empty(); checkpoints.pop_back()) {
      Frontier& frontier = checkpoints.back();
      frontier.narrow(goal);
      if (goal.row - frontier.row <= bit_rows) {
        goal = trace_strip(std::move(frontier), goal, edits);
      } else {
        std::vector<Frontier> between;
        pass(frontier, goal, between);
        goal = trace(std::move(between), goal, edits);
      }
    }
    return goal;
  }

  Goal trace_strip(Frontier frontier, Goal goal, std::string& edits) const {
    const Index top = frontier.row;
    if (goal.row == top) return goal;
    const Scratch<BitTrace> steps(goal.column - frontier.first + lanes);
    advance(frontier, goal, steps.data());
    const auto last_edit = [&] {
      if (goal.column == frontier.first) return 'D';
      if (rows_[goal.row - 1] == columns_[goal.column - 1]) return '=';
      const Index row = goal.row - 1 - top;
      const BitTrace& step = steps[goal.column - 1 - frontier.first + row / 64];
      if ((step[1][row / 64] >> row % 64 & 1) != 0) return 'I';
      return (step[0][row / 64] >> row % 64 & 1) != 0 ? 'D' : 'X';
    };
    while (goal.row > top) {
      const char edit = last_edit();
      edits += edit;
      goal.row -= edit == 'I' ? 0 : 1;
      goal.column -= edit == 'D' ? 0 : 1;
      goal.bound -= edit == '=' ? 0 : 1;
    }
    return goal;
  }

  std::span<const Code> rows_;
  std::span<const Code> columns_;
  Scratch<std::uint64_t> reversed_;  ///< The columns' symbols, as the kernel takes them.
  unsigned bits_;
  bool traced_;  ///< Whether passes leave checkpoints.
  Index start_ = 0;
  Index end_ = 0;
};

}  // namespace

std::size_t levenshtein_distance(const CodedPair& pair) {
  return EditTable(pair, false).distance();
}

std::size_t levenshtein_distance(const CodedPair& pair, std::string& edits) {
  edits = EditTable(pair, true).edits();
  return edits.size() - std::count(edits.begin(), edits.end(), '=');
}

}  // namespace onegin::match
