#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "onegin/chain.hpp"

namespace onegin {

struct Edge {
  State state = 0;  ///< At its other end.
  double weight = 0;
};

/// The moves of a chain that are possible, state by state.
class Graph {
 public:
  Graph() = default;
  explicit Graph(const Transitions& transitions);

  /// Adds a move, unless its weight is zero, to the state that `end_state` will finish.
  void add(State to, double weight) {
    if (weight > 0) edges_.push_back({to, weight});
  }
  void end_state() { offsets_.push_back(edges_.size()); }

  State size() const { return static_cast<State>(offsets_.size() - 1); }
  std::size_t edges() const { return edges_.size(); }
  std::span<const Edge> from(State state) const {
    return std::span(edges_).subspan(offsets_[state], offsets_[state + 1] - offsets_[state]);
  }
  Graph reversed() const;

 private:
  std::vector<std::size_t> offsets_ = {0};
  std::vector<Edge> edges_;
};

/// In the order of their lowest states.
std::vector<CommunicatingClass> communicating_classes(const Graph& graph);
std::vector<CommunicatingClass> closed_classes(const Graph& graph);
/// Throws Error if there are several.
CommunicatingClass only_closed_class(const Graph& graph);

/// Marks every state that a marked one leads to without entering one that is `barred`, which may be
/// empty.
std::vector<bool> reachable(const Graph& graph, std::vector<bool> marked,
                            const std::vector<bool>& barred = {});

}  // namespace onegin
