#include "models/chain/graph.hpp"

#include <algorithm>
#include <numeric>

#include "base/fail.hpp"

namespace onegin {
namespace {

constexpr State unseen = -1;

/// A depth-first search from every state, without recursion.
struct Search {
  explicit Search(const Graph& graph) : depths(graph.size(), unseen) {
    std::vector<std::pair<State, std::size_t>> path;
    for (State root = 0; root < graph.size(); ++root) {
      if (depths[root] != unseen) continue;
      depths[root] = 0;
      path.emplace_back(root, 0);
      while (!path.empty()) {
        const State state = path.back().first;
        const std::size_t edge = path.back().second++;
        if (edge == graph.from(state).size()) {
          finished.push_back(state);
          path.pop_back();
        } else if (const State to = graph.from(state)[edge].state; depths[to] == unseen) {
          depths[to] = depths[state] + 1;
          path.emplace_back(to, 0);
        }
      }
    }
  }

  std::vector<State> depths;
  std::vector<State> finished;
};

/// Kosaraju's second pass: a state of each class stands for all of it.
std::vector<State> representatives(const Graph& reversed, std::span<const State> finished) {
  std::vector<State> found(finished.size(), unseen);
  std::vector<State> waiting;
  for (auto root = finished.rbegin(); root != finished.rend(); ++root) {
    if (found[*root] != unseen) continue;
    found[*root] = *root;
    for (waiting = {*root}; !waiting.empty();) {
      const State state = waiting.back();
      waiting.pop_back();
      for (const Edge& edge : reversed.from(state)) {
        if (found[edge.state] != unseen) continue;
        found[edge.state] = *root;
        waiting.push_back(edge.state);
      }
    }
  }
  return found;
}

}  // namespace

Graph::Graph(const Transitions& transitions) {
  const std::span<const std::size_t> offsets = transitions.offsets();
  for (std::size_t from = 0; from < transitions.states(); ++from) {
    for (std::size_t entry = offsets[from]; entry < offsets[from + 1]; ++entry) {
      add(static_cast<State>(transitions.destinations()[entry]), transitions.weights()[entry]);
    }
    end_state();
  }
}

Graph Graph::reversed() const {
  Graph result;
  result.offsets_.assign(offsets_.size(), 0);
  for (const Edge& edge : edges_) ++result.offsets_[edge.state + 1];
  std::partial_sum(result.offsets_.begin(), result.offsets_.end(), result.offsets_.begin());
  result.edges_.resize(edges_.size());
  std::vector<std::size_t> next = result.offsets_;
  for (State state = 0; state < size(); ++state) {
    for (const Edge& edge : from(state)) result.edges_[next[edge.state]++] = {state, edge.weight};
  }
  return result;
}

std::vector<CommunicatingClass> communicating_classes(const Graph& graph) {
  const Search search(graph);
  const std::vector<State> roots = representatives(graph.reversed(), search.finished);
  std::vector<State> numbers(graph.size(), unseen);
  std::vector<CommunicatingClass> classes;
  for (State state = 0; state < graph.size(); ++state) {
    State& number = numbers[roots[state]];
    if (number == unseen) {
      number = static_cast<State>(classes.size());
      classes.push_back({.closed = true});
    }
    CommunicatingClass& own = classes[number];
    own.states.push_back(state);
    for (const Edge& edge : graph.from(state)) {
      if (roots[edge.state] != roots[state]) {
        own.closed = false;
      } else if (own.period != 1) {
        // The search spans each class with a tree, so these gaps generate the lengths of its
        // cycles.
        const std::size_t gap = std::abs(search.depths[state] + 1 - search.depths[edge.state]);
        own.period = std::gcd(own.period, gap);
      }
    }
  }
  return classes;
}

std::vector<CommunicatingClass> closed_classes(const Graph& graph) {
  std::vector<CommunicatingClass> classes = communicating_classes(graph);
  std::erase_if(classes, [](const CommunicatingClass& one) { return !one.closed; });
  return classes;
}

CommunicatingClass only_closed_class(const Graph& graph) {
  std::vector<CommunicatingClass> classes = closed_classes(graph);
  if (classes.size() > 1) {
    fail(
        "the chain has {} closed classes, and so several stationary distributions: one for each "
        "class",
        classes.size());
  }
  return std::move(classes.front());
}

std::vector<bool> reachable(const Graph& graph, std::vector<bool> marked,
                            const std::vector<bool>& barred) {
  std::vector<State> waiting;
  for (State state = 0; state < graph.size(); ++state) {
    if (marked[state]) waiting.push_back(state);
  }
  while (!waiting.empty()) {
    const State state = waiting.back();
    waiting.pop_back();
    for (const Edge& edge : graph.from(state)) {
      if (marked[edge.state] || (!barred.empty() && barred[edge.state])) continue;
      marked[edge.state] = true;
      waiting.push_back(edge.state);
    }
  }
  return marked;
}

}  // namespace onegin
