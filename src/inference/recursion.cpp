#include "inference/recursion.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/numbers.hpp"

namespace onegin::inference {

double encode(const Batch& batch, const double* logs, double* vector, std::size_t lane) {
  const std::size_t states = batch.states();
  const std::size_t width = batch.width();
  const double top = logs == nullptr ? 0 : *std::max_element(logs, logs + states);
  for (std::size_t state = 0; state < states; ++state) {
    const bool zero = logs != nullptr && logs[state] == -infinity;
    const double log = zero ? -infinity : logs == nullptr ? 0 : logs[state] - top;
    double* weight = vector + state * width + lane;
    if (batch.arithmetic() == Arithmetic::best) {
      *weight = log;
    } else if (batch.arithmetic() == Arithmetic::scaled) {
      *weight = zero ? 0 : log == 0 ? 1 : std::max(std::exp(log), likelihood_floor);
    } else {
      const double binary = log * std::numbers::log2e;
      const double exponent = std::floor(binary);
      *weight = zero ? 0 : std::exp2(binary - exponent);
      weight[batch.plane()] = exponent;
    }
  }
  return top;
}

double decode(const Batch& batch, const double* vector, std::size_t state, std::size_t lane) {
  const double* weight = vector + state * batch.width() + lane;
  if (batch.arithmetic() == Arithmetic::best) return *weight;
  if (batch.arithmetic() == Arithmetic::scaled) return std::log(*weight);
  return std::log(*weight) + weight[batch.plane()] * std::numbers::ln2;
}

double decode(const Batch& batch, const double* vector, std::size_t lane, double* logs) {
  for (std::size_t state = 0; state < batch.states(); ++state) {
    logs[state] = decode(batch, vector, state, lane);
  }
  return subtract_largest({logs, batch.states()});
}

Recursion::Recursion(const Batch& batch, Direction direction)
    : batch_(batch),
      move_(batch.problem().transitions.operators().fastest(batch.arithmetic(), direction,
                                                            batch.width())),
      predicted_(batch.stride()) {
  std::fill_n(predicted_.data(), predicted_.size(), 0.0);  // Idle lanes must hold numbers too.
}

void Recursion::begin(std::size_t lane, const double* logs) {
  reset(lane, encode(batch_, logs, predicted_.data(), lane));
}

void Recursion::begin_like_previous(std::size_t lane) {
  for (std::size_t at = lane; at < predicted_.size(); at += lanes) {
    predicted_[at] = predicted_[at - 1];
  }
  reset(lane, initial_scale_[lane - 1]);
}

void Recursion::reset(std::size_t lane, double initial_scale) {
  initial_scale_[lane] = initial_scale;
  totals_.scale[lane] = totals_.offset[lane] = 0;
  totals_.lowest[lane] = 1;
}

void Recursion::run(const kernels::Steps& steps) {
  kernels::sweep(batch_.arithmetic(), batch_.width(), move_, steps, predicted_.data(), totals_);
}

double Recursion::log_scale(std::size_t lane) const {
  const double unit = batch_.arithmetic() == Arithmetic::best ? 1 : std::numbers::ln2;
  return initial_scale_[lane] + totals_.scale[lane] * unit;
}

bool Recursion::exact(std::size_t count) const {
  return std::all_of(totals_.lowest.begin(), totals_.lowest.begin() + count,
                     [](double lowest) { return lowest >= kernels::least_exact_weight; });
}

}  // namespace onegin::inference
