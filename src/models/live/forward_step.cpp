#include "models/live/forward_step.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "base/numbers.hpp"
#include "inference/operators.hpp"
#include "kernels/sweep_alone.hpp"

namespace onegin {
namespace {

using kernels::Arithmetic;
using kernels::least_exact_weight;

/// Wide weights become scaled ones from this exponent up, well clear of `least_exact_weight`.
constexpr double least_narrow_exponent = -200;

/// Splits the weights of the states into mantissas and exponents.
void widen(double* weights, std::size_t states, std::size_t nodes) {
  for (std::size_t node = 0; node < nodes; ++node) {
    int exponent = 0;
    weights[node] = node < states ? std::frexp(weights[node], &exponent) : 0;
    weights[nodes + node] = weights[node] == 0 ? -infinity : exponent;
  }
}

/// The inverse, if no weight is too small for it.
void narrow(std::vector<double>& weights, std::size_t states, std::size_t nodes) {
  for (std::size_t state = 0; state < states; ++state) {
    if (weights[state] != 0 && weights[nodes + state] < least_narrow_exponent) return;
  }
  for (std::size_t state = 0; state < states; ++state) {
    weights[state] *= std::exp2(weights[nodes + state]);
  }
  weights.resize(nodes);
}

/// Returns the row's log-likelihood.
double take_total(StreamState& state, kernels::RowTotal row) {
  return row.log_scale + std::log(row.total / std::exchange(state.total, row.total));
}

/// One step on a copy of a stream's weights, which become the stream's only if it succeeds.
class Trial {
 public:
  Trial(const Transitions& transitions, StreamState& state)
      : operators_(transitions.operators()),
        state_(state),
        states_(state.filtered.size()),
        nodes_(transitions.nodes()),
        room_(2 * round_up(nodes_, kernels::panel_size) + kernels::panel_size),
        memory_(3 * room_) {}

  /// Returns whether the arithmetic had enough range.
  bool run_scaled(RowEvidence& evidence, std::size_t row) {
    if (state_.predicted.size() > nodes_) return false;
    std::copy_n(state_.predicted.data(), nodes_, predicted());
    const bool exact = sweep(Arithmetic::scaled, evidence, row) >= least_exact_weight;
    total_ = sum({filtered(), states_});
    return exact && total_ >= least_exact_weight;
  }

  /// Returns whether any path survives.
  bool run_wide(RowEvidence& evidence, std::size_t row) {
    std::copy(state_.predicted.begin(), state_.predicted.end(), predicted());
    if (state_.predicted.size() == nodes_) widen(predicted(), states_, nodes_);
    sweep(Arithmetic::wide, evidence, row);
    const std::span<double> exponents(filtered() + nodes_, states_);
    const double top = subtract_largest(exponents);
    for (std::size_t state = 0; state < states_; ++state) {
      filtered()[state] *= std::exp2(exponents[state]);
      predicted()[nodes_ + state] -= top;
    }
    log_scale_ += top * std::numbers::ln2;
    total_ = sum({filtered(), states_});
    return top > -infinity;
  }

  /// Returns the row's log-likelihood.
  double commit(Arithmetic arithmetic) {
    state_.predicted.resize(kernels::planes(arithmetic) * nodes_);
    std::copy_n(predicted(), state_.predicted.size(), state_.predicted.begin());
    if (arithmetic == Arithmetic::wide) narrow(state_.predicted, states_, nodes_);
    const double factor = 1 / total_;
    for (std::size_t state = 0; state < states_; ++state) {
      const double probability = filtered()[state] * factor;
      state_.filtered[state] = probability < least_exact_weight ? 0 : probability;
    }
    return take_total(state_, {total_, log_scale_});
  }

 private:
  double* predicted() const { return memory_.data(); }
  double* filtered() const { return memory_.data() + room_; }

  /// Returns the least predicted weight but zero.
  double sweep(Arithmetic arithmetic, RowEvidence& evidence, std::size_t row) {
    double* emissions = memory_.data() + 2 * room_;
    double offset = evidence.load(arithmetic, row, emissions);
    kernels::Totals totals{.lowest = {1}};
    kernels::sweep(
        arithmetic, 1, operators_.fastest(arithmetic, inference::Direction::forward, 1),
        {.count = 1, .emissions = {emissions}, .offsets = {&offset}, .filtered = {filtered()}},
        predicted(), totals);
    log_scale_ = offset + totals.scale[0] * std::numbers::ln2;
    return totals.lowest[0];
  }

  const inference::Operators& operators_;
  StreamState& state_;
  std::size_t states_;
  std::size_t nodes_;
  std::size_t room_;
  Scratch<> memory_;
  double total_ = 0;
  double log_scale_ = 0;
};

}  // namespace

std::vector<double> first_weights(std::span<const double> start, std::size_t nodes) {
  std::vector<double> weights(2 * nodes);
  std::copy(start.begin(), start.end(), weights.begin());
  widen(weights.data(), start.size(), nodes);
  narrow(weights, start.size(), nodes);
  return weights;
}

std::optional<double> step_in_registers(const Transitions& transitions, const double* logs,
                                        StreamState& state) {
  if (state.predicted.size() != state.filtered.size()) return std::nullopt;
  const kernels::RowTotal row = kernels::sweep_row(
      transitions.operators().fastest(Arithmetic::scaled, inference::Direction::forward, 1), logs,
      state.predicted.data(), state.filtered.data());
  if (row.total == 0) return std::nullopt;
  return take_total(state, row);
}

double forward_step(const Transitions& transitions, RowEvidence& evidence, std::size_t row,
                    StreamState& state) {
  if (const auto result = step_in_registers(transitions, evidence.logs(row), state)) return *result;
  Trial trial(transitions, state);
  if (trial.run_scaled(evidence, row)) return trial.commit(Arithmetic::scaled);
  return trial.run_wide(evidence, row) ? trial.commit(Arithmetic::wide) : -infinity;
}

}  // namespace onegin
