#include <algorithm>
#include <numeric>
#include <utility>

#include "applications/codes/checks.hpp"
#include "base/numbers.hpp"
#include "kernels/butterflies.hpp"
#include "onegin/code.hpp"

// A state holds the last inputs, the newest in its highest bit.

namespace onegin {
namespace {

/// Survivors merge within some ten constraint lengths, so little of a window is left over.
constexpr std::size_t least_window = 4096;

/// The state that the best path to `state` was in before `step`.
std::uint32_t predecessor(const std::uint8_t* decisions, std::size_t states, std::size_t step,
                          std::uint32_t state) {
  const std::uint32_t odd = decisions[step * (states / 8) + state / 8] >> state % 8 & 1;
  return (2 * state & (states - 1)) | odd;
}

}  // namespace

CodeDecoder::CodeDecoder(ConvolutionalCode code)
    : code_(std::move(code)), costs_(code_.trellis_->states, infinity), window_(least_window) {
  costs_[0] = 0;
}

void CodeDecoder::push(std::span<const double> soft_values, Bits& message) {
  codes::require_soft_values(soft_values, received_);
  received_ += soft_values.size();
  const std::size_t outputs = code_.outputs();
  while (!soft_values.empty()) {
    if (open_step_.empty() && soft_values.size() >= outputs) {
      const std::size_t room = window_ - held();
      const std::size_t taken = std::min(room, soft_values.size() / outputs) * outputs;
      advance(soft_values.first(taken), message);
      soft_values = soft_values.subspan(taken);
    } else {
      open_step_.push_back(soft_values.front());
      soft_values = soft_values.subspan(1);
      if (open_step_.size() == outputs) advance(std::exchange(open_step_, {}), message);
    }
  }
}

void CodeDecoder::finish(Bits& message) {
  CodeDecoder ended = std::exchange(*this, CodeDecoder(code_));
  code_.message_length(ended.received_);
  // The tail's zeros are the highest bits of the last state.
  const auto costs = std::span(ended.costs_).first(costs_.size() >> code_.tail());
  const auto last = std::min_element(costs.begin(), costs.end()) - costs.begin();
  ended.trace_back(static_cast<std::uint32_t>(last), ended.held(), message);
  message.resize(message.size() - code_.tail());
}

void CodeDecoder::advance(std::span<const double> whole_steps, Bits& message) {
  const std::size_t before = decisions_.size();
  decisions_.resize(before + whole_steps.size() / code_.outputs() * (costs_.size() / 8));
  kernels::add_compare_select(*code_.trellis_, whole_steps, costs_.data(), &decisions_[before]);
  if (held() < window_) return;
  settle(message);
  // Doubling keeps the work linear where the survivors do not merge.
  window_ = std::max(least_window, 2 * held());
}

/// Follows all paths back until they merge. They differ in as many steps as a state has bits, so
/// what may prove to be the tail is always held back.
void CodeDecoder::settle(Bits& message) {
  const std::size_t states = costs_.size();
  std::vector<std::uint32_t> survivors(states);
  std::iota(survivors.begin(), survivors.end(), 0);
  std::size_t steps = held();
  std::vector<std::size_t> met(states, steps);
  while (survivors.size() > 1 && steps > 0) {
    --steps;
    std::size_t distinct = 0;
    for (const std::uint32_t state : survivors) {
      const std::uint32_t earlier = predecessor(decisions_.data(), states, steps, state);
      if (std::exchange(met[earlier], steps) != steps) survivors[distinct++] = earlier;
    }
    survivors.resize(distinct);
  }
  trace_back(survivors[0], steps, message);
}

/// Gives out the first `steps` that are held, given the state after them.
void CodeDecoder::trace_back(std::uint32_t state, std::size_t steps, Bits& message) {
  const std::size_t states = costs_.size();
  const std::uint8_t* decisions = decisions_.data();
  message.resize(message.size() + steps);
  const std::span<std::uint8_t> bits = std::span(message).last(steps);
  for (std::size_t step = steps; step-- > 0;) {
    bits[step] = state >= states / 2 ? 1 : 0;
    state = predecessor(decisions, states, step, state);
  }
  decisions_.erase(decisions_.begin(), decisions_.begin() + std::ptrdiff_t(steps * (states / 8)));
}

}  // namespace onegin
