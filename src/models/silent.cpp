#include "models/silent.hpp"

#include <algorithm>

namespace onegin {
namespace {

double merge(double left, double right, Routes routes) {
  return routes == Routes::all ? left + right : std::max(left, right);
}

/// Passes on the weights of the nodes from `first` up, each to those that it leads to.
std::vector<double> spread(std::vector<double> weights, const Transitions& transitions,
                           std::size_t first, Routes routes) {
  // After the last row nothing emits, so weight that sets out from the states stays among the rest.
  const std::size_t lowest = first == 0 ? transitions.states() : 0;
  for (std::size_t node = first; node < transitions.nodes(); ++node) {
    for (auto at = transitions.offsets()[node]; at < transitions.offsets()[node + 1]; ++at) {
      const std::size_t to = transitions.destinations()[at];
      if (to < lowest) continue;
      weights[to] = merge(weights[to], weights[node] * transitions.weights()[at], routes);
    }
  }
  return weights;
}

/// The reverse: each silent node collects from those that it leads to.
std::vector<double> collect(std::vector<double> weights, const Transitions& transitions,
                            Routes routes) {
  for (std::size_t node = transitions.nodes(); node-- > transitions.states();) {
    for (auto at = transitions.offsets()[node]; at < transitions.offsets()[node + 1]; ++at) {
      const double ahead = transitions.weights()[at] * weights[transitions.destinations()[at]];
      weights[node] = merge(weights[node], ahead, routes);
    }
  }
  return weights;
}

/// For each silent node, of reaching an end with no more rows; zero for the states.
std::vector<double> silent_closings(const Transitions& transitions, Routes routes) {
  std::vector<double> ends(transitions.nodes());
  for (std::size_t node = transitions.states(); node < ends.size(); ++node) {
    if (transitions.offsets()[node] == transitions.offsets()[node + 1]) ends[node] = 1;
  }
  return collect(std::move(ends), transitions, routes);
}

/// Each count divided by the weight of the routes that share it; zero for the silent nodes.
std::vector<double> per_weight(std::span<const double> counts, std::span<const double> weights,
                               std::size_t nodes) {
  std::vector<double> ratios(nodes);
  for (std::size_t state = 0; state < weights.size(); ++state) {
    // A weight that has all but underflowed would make the ratio infinite.
    ratios[state] = counts[state] / std::max(weights[state], 1e-290);
  }
  return ratios;
}

void count_routes(std::span<const double> behind, std::span<const double> ahead,
                  const Transitions& transitions, std::size_t first, std::span<double> counts) {
  for (std::size_t node = first; node < transitions.nodes(); ++node) {
    for (auto at = transitions.offsets()[node]; at < transitions.offsets()[node + 1]; ++at) {
      counts[at] +=
          behind[node] * transitions.weights()[at] * ahead[transitions.destinations()[at]];
    }
  }
}

/// The weight of going from each state to an end, or none if the chain has no end.
std::vector<double> closing_weights(const Transitions& transitions, Routes routes) {
  const std::vector<double> ahead = silent_closings(transitions, routes);
  if (*std::max_element(ahead.begin(), ahead.end()) == 0) return {};
  std::vector<double> weights(transitions.states());
  for (std::size_t state = 0; state < weights.size(); ++state) {
    for (auto at = transitions.offsets()[state]; at < transitions.offsets()[state + 1]; ++at) {
      const double route = transitions.weights()[at] * ahead[transitions.destinations()[at]];
      weights[state] = merge(weights[state], route, routes);
    }
  }
  return weights;
}

}  // namespace

std::vector<std::string> node_names(const Schema& schema, std::size_t states, std::size_t nodes) {
  std::vector<std::string> names = schema.states;
  while (names.size() < states) names.push_back(std::to_string(names.size()));
  names.insert(names.end(), schema.silent.begin(), schema.silent.end());
  while (names.size() < nodes) names.push_back(std::to_string(names.size()));
  return names;
}

Expansion close_over_silence(const Expansion& chain, Routes routes) {
  const Transitions& transitions = chain.transitions;
  std::vector<double> start = spread(chain.start, transitions, transitions.states(), routes);
  start.resize(transitions.states());
  return {std::move(start), transitions, chain.emissions, closing_weights(transitions, routes)};
}

Statistics with_silent_routes(Statistics statistics, std::span<const double> start,
                              const Transitions& transitions) {
  const std::size_t states = transitions.states();
  const std::size_t nodes = transitions.nodes();
  const std::vector<double> opened =
      spread({start.begin(), start.end()}, transitions, states, Routes::all);
  const std::vector<double> ahead = collect(
      per_weight(statistics.start, {opened.data(), states}, nodes), transitions, Routes::all);
  count_routes(opened, ahead, transitions, states, statistics.transitions);
  statistics.start.resize(nodes);
  for (std::size_t node = 0; node < nodes; ++node)
    statistics.start[node] = start[node] * ahead[node];

  const std::vector<double> closings = closing_weights(transitions, Routes::all);
  const std::vector<double> behind =
      spread(per_weight(statistics.end, closings, nodes), transitions, 0, Routes::all);
  count_routes(behind, silent_closings(transitions, Routes::all), transitions, 0,
               statistics.transitions);
  return statistics;
}

}  // namespace onegin
