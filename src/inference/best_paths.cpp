#include <algorithm>
#include <iterator>
#include <map>
#include <numeric>
#include <utility>

#include "base/numbers.hpp"
#include "base/scratch.hpp"
#include "inference/lattice.hpp"
#include "inference/paths.hpp"

// Read from the end, every path but the best follows a better one, leaves it at some row, and takes
// the best way back from there. So the next best is always such a detour from a path already found,
// and one walk back along each of those meets all its detours.

namespace onegin::inference {
namespace {

struct Detour {
  std::size_t path;  ///< Which it follows after `row`.
  std::size_t row;
  State state;
};

class Enumeration {
 public:
  Enumeration(const Problem& problem, std::size_t count)
      : lattice_(problem, Paths::best),
        count_(count),
        room_(problem.nodes()),
        routes_(problem.nodes()),
        states_(problem.states()) {
    std::iota(states_.begin(), states_.end(), 0);
    const double best = lattice_.log_weight();
    finish({Buffer<State>(problem.rows()), best}, problem.rows(), 0);
    while (!detours_.empty()) {
      const auto [loss, detour] = *detours_.begin();
      detours_.erase(detours_.begin());
      WeightedPath path{found_[detour.path].states, best - loss};
      path.states[detour.row] = detour.state;
      finish(std::move(path), detour.row, loss);
    }
  }

  std::vector<WeightedPath> paths() && { return std::move(found_); }

 private:
  /// Fills the rows before `end` in the best way.
  void finish(WeightedPath path, std::size_t end, double loss) {
    Buffer<State>& states = found_.emplace_back(std::move(path)).states;
    lattice_.walk_back(end, [&](Legs legs) {
      for (std::size_t index = legs.size(); index-- > 0;) {
        const Leg& leg = *legs[index];
        for (std::size_t row = std::min(leg.first + leg.own_rows(), end); row-- > leg.first;) {
          states[row] = choose(ends_sequence(leg, row) ? lattice_.at_end(row, room_.data())
                                                       : before(row, states[row + 1]),
                               row, loss);
        }
      }
    });
  }

  /// The choices among states, each by its best route through the silent nodes.
  Lattice::Choices before(std::size_t row, State next) const {
    if (routes_.size() == states_.size()) return lattice_.before(row, next, room_.data());
    std::fill_n(routes_.data(), routes_.size(), -infinity);
    extend_routes(row, next, 0);
    for (std::size_t node = routes_.size(); node-- > states_.size();) {
      if (routes_[node] > -infinity) extend_routes(row, static_cast<State>(node), routes_[node]);
    }
    return {states_, routes_.span().first(states_.size()), true};
  }

  void extend_routes(std::size_t row, State node, double log_weight) const {
    const Lattice::Choices choices = lattice_.before(row, node, room_.data());
    subtract_largest(choices.weights);
    for (std::size_t index = 0; index < choices.states.size(); ++index) {
      double& route = routes_[choices.states[index]];
      route = std::max(route, log_weight + choices.weights[index]);
    }
  }

  /// Takes the best of the choices, and notes the others as detours.
  State choose(const Lattice::Choices& choices, std::size_t row, double loss) {
    const std::size_t best = argmax(choices.weights);
    for (std::size_t index = 0; index < choices.states.size(); ++index) {
      if (index == best) continue;
      offer(loss + (choices.weights[best] - choices.weights[index]),
            {found_.size() - 1, row, static_cast<State>(choices.states[index])});
    }
    return static_cast<State>(choices.states[best]);
  }

  /// Keeps no more detours than paths are still wanted.
  void offer(double loss, const Detour& detour) {
    if (loss == infinity) return;
    if (found_.size() + detours_.size() == count_) {
      if (detours_.empty() || loss >= detours_.rbegin()->first) return;
      detours_.erase(std::prev(detours_.end()));
    }
    detours_.emplace(loss, detour);
  }

  Lattice lattice_;
  std::size_t count_;
  Scratch<> room_;
  Scratch<> routes_;  ///< For each node, the best path through it less the best of all.
  std::vector<std::uint32_t> states_;
  std::vector<WeightedPath> found_;
  std::multimap<double, Detour> detours_;  ///< By how far their log weight is below the best.
};

}  // namespace

std::vector<WeightedPath> best_paths(const Problem& problem, std::size_t count) {
  return count == 0 ? std::vector<WeightedPath>() : Enumeration(problem, count).paths();
}

}  // namespace onegin::inference
