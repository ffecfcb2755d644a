// The questions that MarkovChain answers from its graph.

#include <cmath>
#include <set>

#include "base/numbers.hpp"
#include "models/chain/belief.hpp"
#include "models/chain/context_table.hpp"
#include "models/chain/equations.hpp"
#include "models/chain/limits.hpp"
#include "onegin/chain.hpp"

namespace onegin {
namespace {

/// A chain of any order as one of order 1. Up to order 1 its nodes are the states. Above, they are
/// the contexts that can occur once the chain has its full history.
struct Unfolded {
  explicit Unfolded(const ContextTable& table) {
    const auto smoothed = [](const Context& context) { return context.others > 0; };
    check_table_size(std::count_if(table.contexts().begin(), table.contexts().end(), smoothed),
                     table.states());
    if (table.order() > 1) {
      list_contexts(table);
    } else {
      for (State state = 0; state < table.states(); ++state) {
        contexts.push_back(table.find({&state, 1}));
        states.push_back(state);
      }
    }
    for (const State context : contexts) {
      table.for_each_move(context, [&](State state, double probability, State to) {
        graph.add(table.order() > 1 ? nodes[to] : state, probability);
      });
      graph.end_state();
    }
  }

  void list_contexts(const ContextTable& table) {
    Graph all;
    std::vector<bool> full;
    for (const Context& context : table.contexts()) {
      table.for_each_move(all.size(), [&](State /*state*/, double probability, State to) {
        all.add(to, probability);
      });
      all.end_state();
      full.push_back(context.history.size() == table.order());
    }
    Belief belief(table, 0);
    belief.skip(table.order());
    opening = belief.logs();
    for (const auto& entry : opening) full[entry.first] = true;
    const std::vector<bool> used = reachable(all, full);
    for (State context = 0; context < all.size(); ++context) {
      nodes.push_back(static_cast<State>(contexts.size()));
      if (!used[context]) continue;
      contexts.push_back(context);
      states.push_back(table.contexts()[context].history.back());
    }
  }

  std::vector<State> contexts;  ///< Of each node.
  std::vector<State> states;    ///< That each node ends in.
  Graph graph;
  /// Above order 1: the node of each context that has one, and the first full context's logs.
  std::vector<State> nodes;
  std::map<State, double> opening;
};

/// Rescales the rows, or many squarings would let their rounding grow.
Matrix stochastic_product(const Matrix& left, const Matrix& right) {
  const std::size_t size = left.rows();
  Matrix product = Matrix::filled(size, size, 0);
  for (std::size_t from = 0; from < size; ++from) {
    const std::span<double> row = product.row(from);
    for (std::size_t middle = 0; middle < size; ++middle) {
      const double weight = left(from, middle);
      if (weight == 0) continue;
      for (std::size_t to = 0; to < size; ++to) row[to] += weight * right(middle, to);
    }
    const double total = sum(row);
    for (double& probability : row) probability /= total;
  }
  return product;
}

Matrix power(const Matrix& matrix, std::size_t exponent) {
  if (exponent == 1) return matrix;
  const Matrix root = power(matrix, exponent / 2);
  const Matrix square = stochastic_product(root, root);
  return exponent % 2 == 0 ? square : stochastic_product(matrix, square);
}

/// The sum keeps its digits where 1 less the probability of staying would not.
struct Stay {
  Stay(const ContextTable& table, State state) {
    const Context& context = table.contexts()[table.find({&state, 1})];
    staying = context.others;
    leaving = context.others * (table.states() - 1);
    for (const auto& [to, probability] : context.successors) {
      (to == state ? staying : leaving) += probability - context.others;
    }
  }

  double staying;
  double leaving;
};

}  // namespace

const ContextTable& MarkovChain::by_state() const {
  if (order() <= 1) return *table_;
  fail("in a chain of order {} this depends on more than one state; ask it of first_order()",
       order());
}

Matrix MarkovChain::stationary_distributions() const {
  const Unfolded unfolded(*table_);
  const std::vector<CommunicatingClass> closed = closed_classes(unfolded.graph);
  Matrix result = zero_table(closed.size(), states());
  for (std::size_t row = 0; row < closed.size(); ++row) {
    const std::vector<double> shares = class_distribution(unfolded.graph, closed[row].states);
    for (std::size_t index = 0; index < shares.size(); ++index) {
      result(row, unfolded.states[closed[row].states[index]]) += shares[index];
    }
  }
  return result;
}

std::vector<double> MarkovChain::stationary() const {
  const Unfolded unfolded(*table_);
  const std::vector<double> shares = stationary_distribution(unfolded.graph);
  std::vector<double> result(states());
  for (std::size_t node = 0; node < shares.size(); ++node) {
    result[unfolded.states[node]] += shares[node];
  }
  return result;
}

double MarkovChain::entropy_rate() const {
  const Graph graph = Unfolded(*table_).graph;
  const std::vector<double> shares = stationary_distribution(graph);
  double rate = 0;
  for (State node = 0; node < graph.size(); ++node) {
    for (const Edge& edge : graph.from(node)) {
      rate -= shares[node] * edge.weight * std::log(edge.weight);
    }
  }
  return rate;
}

std::size_t MarkovChain::period() const {
  return only_closed_class(Unfolded(*table_).graph).period;
}

bool MarkovChain::ergodic() const {
  const std::vector<CommunicatingClass> all = communicating_classes(Unfolded(*table_).graph);
  return all.size() == 1 && all[0].period == 1;
}

MarkovChain MarkovChain::first_order() const {
  if (order() <= 1) return *this;
  const Unfolded unfolded(*table_);
  std::vector<Context> rows(1);
  for (const auto& [context, log_weight] : unfolded.opening) {
    rows[0].successors.push_back({unfolded.nodes[context], std::exp(log_weight)});
  }
  Column column{"context"};
  std::set<std::string> taken;
  for (State node = 0; node < unfolded.graph.size(); ++node) {
    Context& row = rows.emplace_back(Context{{node}});
    for (const Edge& edge : unfolded.graph.from(node)) {
      row.successors.push_back({edge.state, edge.weight});
    }
    // Names that hold spaces can join to the same text.
    std::string joined = name(contexts()[unfolded.contexts[node]].history);
    while (!taken.insert(joined).second) joined += '\'';
    column.symbols.push_back(std::move(joined));
  }
  return {unfolded.contexts.size(), std::move(rows), {.columns = {column}}};
}

Matrix MarkovChain::transitions(std::size_t steps) const {
  const ContextTable& table = by_state();
  Matrix moves = zero_table(states(), states());
  for (State from = 0; from < table.states(); ++from) {
    if (steps == 0) {
      moves(from, from) = 1;
      continue;
    }
    table.for_each_move(table.find({&from, 1}), [&](State to, double probability, State /*next*/) {
      moves(from, to) = probability;
    });
  }
  return steps == 0 ? moves : power(moves, steps);
}

std::vector<CommunicatingClass> MarkovChain::classes() const {
  return communicating_classes(Unfolded(by_state()).graph);
}

Absorption MarkovChain::absorption() const { return find_absorption(Unfolded(by_state()).graph); }

Hitting MarkovChain::hitting(std::span<const State> targets) const {
  std::vector<bool> marked(states());
  for (const State target : targets) {
    if (target < 0 || target >= table_->states()) {
      fail("the target {} is not one of the states 0 to {}", target, states() - 1);
    }
    marked[target] = true;
  }
  return find_hitting(Unfolded(by_state()).graph, marked);
}

std::vector<double> MarkovChain::expected_durations() const {
  std::vector<double> means;
  for (State state = 0; state < table_->states(); ++state) {
    const double leaving = Stay(by_state(), state).leaving;
    means.push_back(leaving > 0 ? 1 / leaving : infinity);
  }
  return means;
}

Matrix MarkovChain::durations(std::size_t longest) const {
  Matrix result = zero_table(states(), longest);
  for (State state = 0; state < table_->states(); ++state) {
    const Stay stay(by_state(), state);
    for (std::size_t stays = 0; stays < longest; ++stays) {
      result(state, stays) = std::pow(stay.staying, stays) * stay.leaving;
    }
  }
  return result;
}

}  // namespace onegin
