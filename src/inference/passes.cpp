#include "inference/passes.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/numbers.hpp"
#include "inference/recursion.hpp"

namespace onegin::inference {
namespace {

std::vector<Recursion> begin_forward(const Batch& batch, std::size_t fan) {
  const Legs legs = batch.legs();
  std::vector<Recursion> recursions;
  recursions.reserve(fan);
  for (std::size_t index = 0; index < fan; ++index) {
    Recursion& recursion = recursions.emplace_back(batch, Direction::forward);
    for (std::size_t lane = 0; lane < legs.size(); ++lane) {
      if (lane > 0 && legs[lane]->entry == legs[lane - 1]->entry) {
        recursion.begin_like_previous(lane);
      } else {
        recursion.begin(lane, legs[lane]->entry + index * batch.states());
      }
    }
  }
  return recursions;
}

/// Starts the lanes, from `running` on, whose legs have `rows` rows. Returns how many now run.
std::size_t begin_backward(Recursion& recursion, Legs legs, std::size_t running, std::size_t rows) {
  std::size_t lane = running;
  for (; lane < legs.size() && legs[lane]->rows == rows; ++lane) {
    if (lane > running && legs[lane]->exit == legs[lane - 1]->exit) {
      recursion.begin_like_previous(lane);
    } else {
      recursion.begin(lane, legs[lane]->exit);
    }
  }
  return lane;
}

/// For a lane that is about to take its last step.
void record_reached(const Batch& batch, std::span<const Recursion> recursions, std::size_t lane) {
  Leg& leg = *batch.legs()[lane];
  const std::size_t states = batch.states();
  const Scratch<> scales(recursions.size());
  for (std::size_t index = 0; index < recursions.size(); ++index) {
    scales[index] = recursions[index].log_scale(lane) + decode(batch, recursions[index].predicted(),
                                                               lane, leg.reached + index * states);
  }
  leg.score = subtract_largest(scales.span()) + recursions.front().log_offset(lane);
  for (std::size_t index = 0; index < recursions.size(); ++index) {
    for (double& log : std::span(leg.reached + index * states, states)) log += scales[index];
  }
}

/// Returns how many of the `running` lanes go on after `step`, and records where the rest are.
std::size_t before_step(const Batch& batch, std::span<const Recursion> recursions,
                        std::size_t running, std::size_t step) {
  for (; running > 0 && batch.legs()[running - 1]->rows == step + 1; --running) {
    if (batch.legs()[running - 1]->reached != nullptr)
      record_reached(batch, recursions, running - 1);
  }
  return running;
}

/// The log weight, on the lane's scale, of the paths that leave its last row by its `exit`.
double leaving_weight(const Batch& batch, const double* filtered, std::size_t lane) {
  Leg& leg = *batch.legs()[lane];
  if (leg.exit == nullptr && batch.arithmetic() == Arithmetic::scaled) {
    double total = 0;
    for (std::size_t at = lane; at < batch.states() * batch.width(); at += batch.width())
      total += filtered[at];
    return std::log(total);
  }
  const auto leaving = [&](std::size_t state) {
    return decode(batch, filtered, state, lane) + (leg.exit == nullptr ? 0 : leg.exit[state]);
  };
  if (batch.arithmetic() == Arithmetic::best) {
    double best = -infinity;
    for (std::size_t state = batch.states(); state-- > 0;) {
      const double weight = leaving(state);
      leg.last_state = weight >= best ? static_cast<State>(state) : leg.last_state;
      best = std::max(best, weight);
    }
    return best;
  }
  const Scratch<> logs(batch.states());
  for (std::size_t state = 0; state < logs.size(); ++state) logs[state] = leaving(state);
  return log_sum_exp(logs.span());
}

/// For a lane that has taken its last step. Returns whether the arithmetic had enough range.
bool record_end(const Batch& batch, const Recursion& recursion, const double* filtered,
                std::size_t lane) {
  Leg& leg = *batch.legs()[lane];
  const double weight = leaving_weight(batch, filtered, lane);
  if (leg.reached == nullptr) {
    leg.score = weight + recursion.log_scale(lane) + recursion.log_offset(lane);
  }
  return batch.arithmetic() != Arithmetic::scaled || weight == -infinity ||
         weight >= std::log(kernels::least_exact_weight);
}

}  // namespace

ForwardPass::ForwardPass(const Batch& batch, Keep keep_emissions, Keep keep_filtered)
    : batch(batch),
      emissions(batch, batch.emission_stride(), keep_emissions),
      filtered(batch, batch.stride(), keep_filtered) {}

bool ForwardPass::run(const BlockDone& done) const {
  const Legs legs = batch.legs();
  const History<> offsets(batch, batch.width(), Keep::block);
  std::vector<Recursion> recursions = begin_forward(batch, fan);
  std::size_t running = legs.size();
  for (std::size_t first = 0; first < batch.steps(); first += batch.block()) {
    const std::size_t count = std::min(batch.block(), batch.steps() - first);
    batch.load(first, count, emissions.block(first).first, offsets.block(first).first);
    for (std::size_t step = 0; step < count;) {
      // The sweep pauses before and after the last step of each leg.
      const std::size_t to_last = legs[running - 1]->rows - 1 - (first + step);
      const std::size_t continuing = before_step(batch, recursions, running, first + step);
      const kernels::Steps steps{.count = std::clamp<std::size_t>(to_last, 1, count - step),
                                 .emissions = emissions.block(first).from(step),
                                 .offsets = offsets.block(first).from(step),
                                 .filtered = filtered.block(first).from(step),
                                 .pointers = pointers.from(first + step)};
      for (Recursion& recursion : recursions) {
        recursion.run(steps);
        if (!recursion.exact(running)) return false;
      }
      while (running > continuing) {
        if (!record_end(batch, recursions.back(), steps.filtered[0], --running)) return false;
      }
      step += steps.count;
    }
    if (done) done(first, count);
  }
  return true;
}

BackwardPass::BackwardPass(const Batch& batch, const History<>& emissions)
    : batch(batch),
      emissions(emissions),
      predicted(batch, batch.stride(), Keep::block),
      filtered(batch, batch.stride(), Keep::block) {}

bool BackwardPass::run(const BlockDone& done) const {
  const Legs legs = batch.legs();
  const Scratch<> offsets(batch.block() * batch.width());  // The backward scale is of no use.
  std::fill_n(offsets.data(), batch.width(), 0.0);
  const kernels::PerStep<double> arriving = filtered.block(0);
  std::fill_n(arriving[0], batch.stride(), 0.0);
  Recursion recursion(batch, Direction::backward);
  std::size_t running = 0;
  for (std::size_t end = batch.steps(); end > 0;) {
    const std::size_t first = (end - 1) / batch.block() * batch.block();
    const std::size_t count = end - first;
    if (!emissions.whole()) batch.load(first, count, emissions.block(first).first, offsets.data());
    std::copy_n(arriving[0], batch.stride(), arriving[count]);
    while (end > first) {
      running = begin_backward(recursion, legs, running, end);
      const std::size_t stop = std::max(first, running < legs.size() ? legs[running]->rows : 0);
      const std::size_t step = end - 1 - first;
      recursion.run({.count = end - stop,
                     .emissions = emissions.block(first).back_from(step),
                     .offsets = {offsets.data(), 0},
                     .predicted = predicted.block(first).back_from(step),
                     .filtered = arriving.back_from(step)});
      end = stop;
    }
    if (!recursion.exact(running)) return false;
    if (done) done(first, count);
  }
  for (std::size_t lane = 0; lane < legs.size(); ++lane) {
    double* returned = legs[lane]->returned;
    if (returned != nullptr) decode(batch, predicted.block(0)[0], lane, returned);
  }
  return true;
}

}  // namespace onegin::inference
