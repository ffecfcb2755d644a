#include "onegin/builder.hpp"

#include <algorithm>
#include <functional>
#include <queue>

#include "base/fail.hpp"
#include "models/silent.hpp"

namespace onegin {
namespace {

/// Follows moves backwards among the nodes that could not be ordered, until one repeats.
[[noreturn]] void refuse_cycle(std::span<const std::string> names,
                               std::span<const Transition> moves,
                               std::span<const std::size_t> waiting) {
  std::vector<std::size_t> before(names.size());
  std::size_t node = 0;
  for (const Transition& move : moves) {
    if (waiting[move.from] > 0 && waiting[move.to] > 0) before[node = move.to] = move.from;
  }
  for (std::size_t step = 0; step < names.size(); ++step) node = before[node];
  std::string cycle = fmt::format("\"{}\"", names[node]);
  std::size_t other = node;
  do {
    other = before[other];
    cycle = fmt::format("\"{}\" -> {}", names[other], cycle);
  } while (other != node);
  fail(
      "the silent states {} form a cycle, which could go round for ever without emitting; put a "
      "state that emits in it",
      cycle);
}

/// The nodes with the silent ones in an order in which moves go forwards, keeping that of `names`
/// if it is one.
std::vector<std::size_t> order_nodes(std::span<const std::string> names, std::size_t states,
                                     std::span<const Transition> moves) {
  std::vector<std::vector<std::size_t>> next(names.size());
  std::vector<std::size_t> waiting(names.size());
  for (const Transition& move : moves) {
    if (move.from < states || move.to < states) continue;
    next[move.from].push_back(move.to);
    ++waiting[move.to];
  }
  std::priority_queue<std::size_t, std::vector<std::size_t>, std::greater<>> ready;
  for (std::size_t node = 0; node < names.size(); ++node) {
    if (waiting[node] == 0) ready.push(node);
  }
  std::vector<std::size_t> order;
  while (!ready.empty()) {
    order.push_back(ready.top());
    ready.pop();
    for (const std::size_t node : next[order.back()]) {
      if (--waiting[node] == 0) ready.push(node);
    }
  }
  if (order.size() < names.size()) refuse_cycle(names, moves, waiting);
  return order;
}

}  // namespace

Hmm with_silent_states(std::span<const double> start, std::vector<Transition> moves,
                       EmissionsPtr emissions, Schema schema) {
  const std::size_t states = start.size() - schema.silent.size();
  const std::vector<std::string> names = node_names(schema, states, start.size());
  const std::vector<std::size_t> order = order_nodes(names, states, moves);
  std::vector<std::size_t> places(order.size());
  std::vector<double> ordered_start;
  for (std::size_t place = 0; place < order.size(); ++place) {
    places[order[place]] = place;
    ordered_start.push_back(start[order[place]]);
    if (place >= states) schema.silent[place - states] = names[order[place]];
  }
  for (Transition& move : moves) move = {places[move.from], places[move.to], move.weight};
  const Transitions transitions =
      Transitions::sparse(states, std::move(moves), schema.silent.size());
  return {std::move(ordered_start), transitions, std::move(emissions), std::move(schema)};
}

Builder& Builder::state(const std::string& name) {
  states_.push_back(name);
  return *this;
}

Builder& Builder::silent(const std::string& name) {
  silent_.push_back(name);
  return *this;
}

Builder& Builder::start(const std::string& name, double probability) {
  if (!start_.emplace(name, probability).second) fail("the start in \"{}\" is given twice", name);
  return *this;
}

Builder& Builder::move(const std::string& from, const std::string& to, double probability) {
  moves_.push_back({from, to, probability});
  return *this;
}

Hmm Builder::build(EmissionsPtr emissions, Schema schema) const {
  std::map<std::string, std::size_t> numbers;
  for (const auto* names : {&states_, &silent_}) {
    for (const std::string& name : *names) {
      if (!numbers.emplace(name, numbers.size()).second) fail("two states are named \"{}\"", name);
    }
  }
  const auto number = [&](const std::string& name) {
    const auto found = numbers.find(name);
    if (found == numbers.end()) fail("there is no state \"{}\"", name);
    return found->second;
  };
  std::vector<double> start(numbers.size());
  for (const auto& [name, probability] : start_) start[number(name)] = probability;
  std::vector<Transition> moves;
  for (const Move& move : moves_) {
    moves.push_back({number(move.from), number(move.to), move.probability});
  }
  schema.states = states_;
  schema.silent = silent_;
  return with_silent_states(start, std::move(moves), std::move(emissions), std::move(schema));
}

}  // namespace onegin
