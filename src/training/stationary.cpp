#include "training/stationary.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/fail.hpp"
#include "base/numbers.hpp"

// With M = I - A + 1 1', the stationary distribution solves pi M = 1', and so d pi = pi dA M^-1.

namespace onegin::training {
namespace {

constexpr int most_steps = 50;
constexpr int most_halvings = 20;
constexpr double least_gain = 1e-10;

Matrix balance_matrix(const Transitions& transitions, bool transposed) {
  const Matrix moves = transitions.matrix();
  Matrix balance = moves;
  for (std::size_t from = 0; from < moves.rows(); ++from) {
    for (std::size_t to = 0; to < moves.rows(); ++to) {
      (transposed ? balance(to, from) : balance(from, to)) = (from == to ? 2 : 1) - moves(from, to);
    }
  }
  return balance;
}

std::vector<double> solve(Matrix matrix, std::vector<double> values) {
  const std::size_t size = values.size();
  for (std::size_t pivot = 0; pivot < size; ++pivot) {
    std::size_t best = pivot;
    for (std::size_t row = pivot; row < size; ++row) {
      if (std::abs(matrix(row, pivot)) > std::abs(matrix(best, pivot))) best = row;
    }
    if (std::abs(matrix(best, pivot)) < 1e-15) {
      fail("the chain has several stationary distributions, so choose another kind of start");
    }
    for (std::size_t column = 0; column < size; ++column) {
      std::swap(matrix(pivot, column), matrix(best, column));
    }
    std::swap(values[pivot], values[best]);
    for (std::size_t row = 0; row < size; ++row) {
      if (row == pivot) continue;
      const double factor = matrix(row, pivot) / matrix(pivot, pivot);
      for (std::size_t column = pivot; column < size; ++column) {
        matrix(row, column) -= factor * matrix(pivot, column);
      }
      values[row] -= factor * values[pivot];
    }
  }
  for (std::size_t row = 0; row < size; ++row) values[row] /= matrix(row, row);
  return values;
}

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
  const std::vector<double> start = stationary_start(transitions);
  std::vector<double> pull(start.size());
  for (std::size_t state = 0; state < start.size(); ++state) {
    if (start[state] > 0) pull[state] = start_counts[state] / start[state];
  }
  pull = solve(balance_matrix(transitions, false), pull);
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
  std::vector<double> start =
      solve(balance_matrix(transitions, true), std::vector<double>(transitions.states(), 1));
  for (double& share : start) share = std::max(share, 0.0);
  const double total = sum(start);
  for (double& share : start) share /= total;
  return start;
}

Transitions maximise_stationary(Transitions transitions, std::span<const double> counts,
                                std::span<const double> start_counts,
                                const std::vector<bool>& free) {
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
