#include "models/chain/elimination.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <queue>
#include <utility>

namespace onegin {
namespace {

/// Dense elimination of this many states takes a few seconds.
constexpr std::size_t most_dense_states = 3000;
/// From this share of all possible moves, dense elimination is the faster.
constexpr double dense_share = 0.1;
/// Sparse elimination gives up when it has doubled the moves and added this many.
constexpr std::size_t spare_edges = 1'000'000;

bool suits_dense(std::size_t states, std::size_t edges) {
  return states <= most_dense_states &&
         static_cast<double>(edges + states) >= dense_share * static_cast<double>(states * states);
}

double leaving_weight(std::span<const Edge> out, double exit) {
  for (const Edge& edge : out) exit += edge.weight;
  return std::max(exit, std::numeric_limits<double>::min());
}

/// Takes out first the states that add the fewest moves.
class SparseElimination {
 public:
  explicit SparseElimination(const Subchain& chain)
      : exits_(chain.exits), gone_(exits_.size()), places_(exits_.size(), absent) {
    const Graph reversed = chain.moves.reversed();
    for (State state = 0; state < reversed.size(); ++state) {
      out_.push_back({{chain.moves.from(state).begin(), chain.moves.from(state).end()}});
      in_.push_back({{reversed.from(state).begin(), reversed.from(state).end()}});
      queue_.emplace(cost(state), state);
    }
    entries_ = 2 * chain.moves.edges();
  }

  Elimination run() {
    Elimination result;
    const std::size_t most_entries = 2 * (entries_ + spare_edges);
    while (entries_ <= most_entries &&
           !suits_dense(exits_.size() - result.steps.size(), entries_ / 2)) {
      const auto [queued_cost, state] = queue_.top();
      queue_.pop();
      if (!gone_[state] && queued_cost == cost(state)) result.steps.push_back(take_out(state));
    }
    collect_core(result);
    return result;
  }

 private:
  static constexpr State absent = -1;

  /// New moves are only appended, so that changing the list of a hub is cheap. It may therefore
  /// repeat states, and hold some that are gone.
  struct List {
    std::vector<Edge> edges;
    std::size_t changes = 0;
  };

  std::size_t cost(State state) const { return in_[state].edges.size() * out_[state].edges.size(); }

  void tidy(List& list) {
    std::vector<Edge>& edges = list.edges;
    State kept = 0;
    for (const Edge edge : edges) {
      if (gone_[edge.state]) continue;
      if (places_[edge.state] == absent) {
        edges[places_[edge.state] = kept++] = edge;
      } else {
        edges[places_[edge.state]].weight += edge.weight;
      }
    }
    entries_ -= edges.size() - kept;
    edges.resize(kept);
    for (const Edge& edge : edges) places_[edge.state] = absent;
    list.changes = 0;
  }

  std::vector<Edge> release(List& list) {
    tidy(list);
    entries_ -= list.edges.size();
    return std::move(list.edges);
  }

  /// Joins a neighbour of the state that goes to those on its other side.
  void bypass(const Edge& neighbour, std::span<const Edge> beyond, double leaving, List& list) {
    const std::size_t before = list.edges.size();
    for (const Edge& edge : beyond) {
      if (edge.state == neighbour.state) continue;
      list.edges.push_back({edge.state, neighbour.weight / leaving * edge.weight});
    }
    entries_ += list.edges.size() - before;
    list.changes += beyond.size() + 1;
    if (8 * list.changes >= list.edges.size()) tidy(list);
    queue_.emplace(cost(neighbour.state), neighbour.state);
  }

  Eliminated take_out(State state) {
    gone_[state] = true;
    Eliminated step{.state = state, .in = release(in_[state]), .out = release(out_[state])};
    step.leaving = leaving_weight(step.out, exits_[state]);
    for (const Edge& edge : step.in) {
      exits_[edge.state] += edge.weight * (exits_[state] / step.leaving);
      bypass(edge, step.out, step.leaving, out_[edge.state]);
    }
    for (const Edge& edge : step.out) bypass(edge, step.in, step.leaving, in_[edge.state]);
    return step;
  }

  void collect_core(Elimination& result) {
    std::vector<State> numbers(exits_.size());
    for (State state = 0; std::cmp_less(state, exits_.size()); ++state) {
      numbers[state] = static_cast<State>(result.core_states.size());
      if (!gone_[state]) result.core_states.push_back(state);
    }
    for (const State state : result.core_states) {
      for (const Edge& edge : release(out_[state])) {
        result.core.moves.add(numbers[edge.state], edge.weight);
      }
      result.core.moves.end_state();
      result.core.exits.push_back(exits_[state]);
    }
  }

  using Entry = std::pair<std::size_t, State>;

  std::vector<double> exits_;
  std::vector<bool> gone_;
  std::vector<State> places_;  ///< In the list that is being tidied.
  std::vector<List> in_;
  std::vector<List> out_;
  std::size_t entries_ = 0;  ///< In all the lists.
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue_;
};

void eliminate_core(Elimination& result) {
  const std::vector<State> states = std::exchange(result.core_states, {});
  Subchain core = std::exchange(result.core, {});
  Matrix moves = Matrix::filled(states.size(), states.size(), 0);
  for (State from = 0; from < core.moves.size(); ++from) {
    for (const Edge& edge : core.moves.from(from)) moves(from, edge.state) = edge.weight;
  }
  for (std::size_t last = states.size(); last-- > 0;) {
    const std::span<double> shares = moves.row(last).first(last);
    Eliminated& step = result.steps.emplace_back(Eliminated{states[last]});
    for (std::size_t to = 0; to < last; ++to) {
      if (shares[to] > 0) step.out.push_back({states[to], shares[to]});
    }
    step.leaving = leaving_weight(step.out, core.exits[last]);
    for (double& share : shares) share /= step.leaving;
    for (std::size_t from = 0; from < last; ++from) {
      const double weight = moves(from, last);
      if (weight == 0) continue;
      step.in.push_back({states[from], weight});
      core.exits[from] += weight * (core.exits[last] / step.leaving);
      double* row = moves.row(from).data();
      for (std::size_t to = 0; to < last; ++to) row[to] += weight * shares[to];
    }
  }
}

}  // namespace

Subchain Subchain::of(const Graph& graph, std::span<const State> states) {
  Subchain part{.exits = std::vector<double>(states.size())};
  const bool whole = std::cmp_equal(states.size(), graph.size());
  for (std::size_t number = 0; number < states.size(); ++number) {
    for (const Edge& edge : graph.from(states[number])) {
      if (edge.state == states[number]) continue;
      const auto found = whole ? states.begin() + edge.state
                               : std::lower_bound(states.begin(), states.end(), edge.state);
      if (found != states.end() && *found == edge.state) {
        part.moves.add(static_cast<State>(found - states.begin()), edge.weight);
      } else {
        part.exits[number] += edge.weight;
      }
    }
    part.moves.end_state();
  }
  return part;
}

Elimination eliminate(const Subchain& chain) {
  Elimination result;
  if (suits_dense(chain.exits.size(), chain.moves.edges())) {
    result = {.core_states = std::vector<State>(chain.exits.size()), .core = chain};
    std::iota(result.core_states.begin(), result.core_states.end(), 0);
  } else {
    result = SparseElimination(chain).run();
  }
  if (result.core_states.size() <= most_dense_states) eliminate_core(result);
  return result;
}

}  // namespace onegin
