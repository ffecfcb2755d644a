#include "training/stationary.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/numbers.hpp"
#include "emissions/estimation.hpp"
#include "models/chain/equations.hpp"

// The stationary mean of any g changes by pi dA h, where h adds up g less that mean until the chain
// reaches some fixed state.

namespace onegin::training {
namespace {

constexpr int most_steps = 50;
constexpr int most_halvings = 20;
constexpr double least_gain = 1e-10;

double weighted_logs(std::span<const double> counts, std::span<const double> probabilities) {
  double total = 0;
  for (std::size_t index = 0; index < counts.size(); ++index) {
    if (counts[index] > 0) total += counts[index] * std::log(probabilities[index]);
  }
  return total;
}

/// Weights that lie uphill: the start's gradient enters the usual ratio as further counts.
std::vector<double> uphill(const Transitions& transitions, std::span<const double> counts,
                           std::span<const double> start_counts, const std::vector<bool>& free) {
  const Graph graph(transitions);
  const std::vector<double> start = stationary_distribution(graph);
  std::vector<double> pull(start.size());
  for (std::size_t state = 0; state < start.size(); ++state) {
    if (start[state] > 0) pull[state] = start_counts[state] / start[state];
  }
  const double mean_pull = std::inner_product(pull.begin(), pull.end(), start.begin(), 0.0);
  for (double& value : pull) value -= mean_pull;
  pull = totals_until(graph, static_cast<State>(argmax(start)), pull);
  const double least_pull = *std::min_element(pull.begin(), pull.end());

  std::vector<double> weights(transitions.weights().begin(), transitions.weights().end());
  for (std::size_t from = 0; from < start.size(); ++from) {
    const auto count = [&](std::size_t entry) {
      const double gradient = start[from] * (pull[transitions.destinations()[entry]] - least_pull);
      return counts[entry] + weights[entry] * gradient;
    };
    const std::size_t end = transitions.offsets()[from + 1];
    double mass = 0;
    double total = 0;
    for (std::size_t entry = transitions.offsets()[from]; entry < end; ++entry) {
      mass += free[entry] ? weights[entry] : 0;
      total += free[entry] ? count(entry) : 0;
    }
    for (std::size_t entry = transitions.offsets()[from]; entry < end; ++entry) {
      if (free[entry] && total > 0) weights[entry] = std::min(1.0, count(entry) / total * mass);
    }
  }
  return weights;
}

}  // namespace

std::vector<double> stationary_start(const Transitions& transitions) {
  return stationary_distribution(Graph(transitions));
}

Transitions maximise_stationary(Transitions transitions, const Parameter& table,
                                std::vector<double> counts, std::span<const double> start_counts,
                                const Estimation& estimation) {
  const Prior prior(estimation.priors, table.name, table.shape[0], counts.size(), 1);
  const Frozen frozen(estimation, table);
  std::vector<bool> free(counts.size());
  for (std::size_t entry = 0; entry < counts.size(); ++entry) {
    free[entry] = table.values[entry] > 0 && !frozen[entry];
    counts[entry] = free[entry] ? std::max(counts[entry] + (prior[entry] - 1), 0.0) : 0;
  }
  const auto height = [&](const Transitions& trial) {
    return weighted_logs(counts, trial.weights()) +
           weighted_logs(start_counts, stationary_start(trial));
  };
  double reached = height(transitions);
  double gain = infinity;
  for (int step = 0; step < most_steps && gain > least_gain; ++step) {
    std::vector<double> weights = uphill(transitions, counts, start_counts, free);
    for (int halving = 0; halving < most_halvings; ++halving) {
      const Transitions trial = transitions.with_weights(weights);
      gain = height(trial) - reached;
      if (gain > -least_gain) {
        transitions = trial;
        reached += gain;
        break;
      }
      for (std::size_t entry = 0; entry < weights.size(); ++entry) {
        weights[entry] = (weights[entry] + transitions.weights()[entry]) / 2;
      }
    }
  }
  return transitions;
}

}  // namespace onegin::training
