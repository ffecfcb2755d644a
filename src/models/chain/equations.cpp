#include "models/chain/equations.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/numbers.hpp"
#include "models/chain/elimination.hpp"
#include "models/chain/iteration.hpp"
#include "models/chain/limits.hpp"

namespace onegin {
namespace {

/// A number with an exponent of its own: the odds of two states may be far beyond a double's range.
struct Wide {
  double fraction = 0;
  std::int64_t exponent = 0;

  static Wide of(double value, std::int64_t exponent = 0) {
    int shift = 0;
    const double fraction = std::frexp(value, &shift);
    return {fraction, value == 0 ? std::numeric_limits<std::int32_t>::min() : exponent + shift};
  }
  /// In units of 2 to the power `unit`, which is at least the exponent.
  double in_units(std::int64_t unit) const { return std::scalbln(fraction, exponent - unit); }
  Wide operator+(const Wide& other) const {
    const std::int64_t unit = std::max(exponent, other.exponent);
    return of(in_units(unit) + other.in_units(unit), unit);
  }
};

/// Expected totals until a chain leaves some states, as it surely does.
class Passage {
 public:
  Passage(const Graph& graph, const std::vector<bool>& inside) : graph_(graph) {
    for (State state = 0; state < graph.size(); ++state) {
      if (inside[state]) states_.push_back(state);
    }
    elimination_ = eliminate(Subchain::of(graph, states_));
  }

  /// The expected steps from each state; 0 outside.
  std::vector<double> times() const { return totals(std::vector<double>(states_.size(), 1)); }

  /// The probability, from each state, of leaving for one of `targets`; 1 in those.
  std::vector<double> chances(const std::vector<bool>& targets) const {
    std::vector<double> entering(states_.size());
    for (std::size_t number = 0; number < states_.size(); ++number) {
      for (const Edge& edge : graph_.from(states_[number])) {
        if (targets[edge.state]) entering[number] += edge.weight;
      }
    }
    std::vector<double> result = totals(std::move(entering));
    for (std::size_t state = 0; state < result.size(); ++state) {
      result[state] = targets[state] ? 1 : std::clamp(result[state], 0.0, 1.0);
    }
    return result;
  }

  /// `values` come as what a step in each inner state earns.
  std::vector<double> totals(std::vector<double> values) const {
    const std::vector<Eliminated>& steps = elimination_.steps;
    for (const Eliminated& step : steps) {
      values[step.state] /= step.leaving;
      for (const Edge& edge : step.in) values[edge.state] += edge.weight * values[step.state];
    }
    std::vector<double> core;
    for (const State state : elimination_.core_states) core.push_back(values[state]);
    core = iterate_totals(elimination_.core, core);
    for (std::size_t number = 0; number < core.size(); ++number) {
      values[elimination_.core_states[number]] = core[number];
    }
    for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
      for (const Edge& edge : step->out) {
        values[step->state] += edge.weight / step->leaving * values[edge.state];
      }
    }
    std::vector<double> result(graph_.size());
    for (std::size_t number = 0; number < values.size(); ++number) {
      result[states_[number]] = values[number];
    }
    return result;
  }

 private:
  const Graph& graph_;
  std::vector<State> states_;
  Elimination elimination_;
};

}  // namespace

std::vector<double> class_distribution(const Graph& graph, std::span<const State> states) {
  Elimination elimination = eliminate(Subchain::of(graph, states));
  std::vector<Eliminated>& steps = elimination.steps;
  std::vector<Wide> odds(states.size());
  const std::vector<double> core = iterate_balance(elimination.core);
  for (std::size_t number = 0; number < core.size(); ++number) {
    odds[elimination.core_states[number]] = Wide::of(core[number]);
  }
  if (core.empty()) {
    odds[steps.back().state] = Wide::of(1);
    steps.pop_back();
  }
  for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
    Wide total = Wide::of(0);
    for (const Edge& edge : step->in) {
      const Wide& source = odds[edge.state];
      total = total + Wide::of(source.fraction * edge.weight / step->leaving, source.exponent);
    }
    odds[step->state] = total;
  }
  const Wide total = std::accumulate(odds.begin(), odds.end(), Wide::of(0));
  std::vector<double> shares;
  for (const Wide& share : odds) shares.push_back(share.in_units(total.exponent) / total.fraction);
  return shares;
}

std::vector<double> stationary_distribution(const Graph& graph) {
  const std::vector<State> states = only_closed_class(graph).states;
  const std::vector<double> shares = class_distribution(graph, states);
  std::vector<double> result(graph.size());
  for (std::size_t number = 0; number < states.size(); ++number) {
    result[states[number]] = shares[number];
  }
  return result;
}

std::vector<double> totals_until(const Graph& graph, State target, std::vector<double> earnings) {
  std::vector<bool> others(graph.size(), true);
  others[target] = false;
  earnings.erase(earnings.begin() + target);
  return Passage(graph, others).totals(std::move(earnings));
}

Absorption find_absorption(const Graph& graph) {
  const std::vector<CommunicatingClass> classes = closed_classes(graph);
  std::vector<bool> transient(graph.size(), true);
  for (const CommunicatingClass& closed : classes) {
    for (const State state : closed.states) transient[state] = false;
  }
  const Passage passage(graph, transient);
  Absorption result{zero_table(graph.size(), classes.size()), passage.times()};
  for (std::size_t column = 0; column < classes.size(); ++column) {
    std::vector<bool> targets(graph.size());
    for (const State state : classes[column].states) targets[state] = true;
    const std::vector<double> chances = passage.chances(targets);
    for (State state = 0; state < graph.size(); ++state) {
      result.probabilities(state, column) = chances[state];
    }
  }
  return result;
}

Hitting find_hitting(const Graph& graph, const std::vector<bool>& targets) {
  const Graph reversed = graph.reversed();
  std::vector<bool> hopeless = reachable(reversed, targets);
  hopeless.flip();
  const std::vector<bool> unsure = reachable(reversed, hopeless, targets);
  std::vector<bool> on_the_way(graph.size());
  for (State state = 0; state < graph.size(); ++state) {
    on_the_way[state] = !hopeless[state] && !targets[state];
  }
  const Passage passage(graph, on_the_way);
  Hitting result{passage.chances(targets), passage.times()};
  for (State state = 0; state < graph.size(); ++state) {
    if (unsure[state]) {
      result.times[state] = infinity;
    } else {
      result.probabilities[state] = 1;
    }
  }
  return result;
}

}  // namespace onegin
