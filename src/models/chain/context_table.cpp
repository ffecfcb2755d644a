#include "models/chain/context_table.hpp"

#include <cmath>
#include <limits>
#include <string>
#include <utility>

#include "base/fail.hpp"
#include "base/numbers.hpp"

namespace onegin {
namespace {

bool precedes(std::span<const State> left, std::span<const State> right) {
  if (left.size() != right.size()) return left.size() < right.size();
  return std::lexicographical_compare(left.begin(), left.end(), right.begin(), right.end());
}

std::string describe(std::span<const State> history) {
  std::string text = history.empty() ? "start" : "transitions";
  for (const State state : history) text += fmt::format("[{}]", state);
  return text;
}

void check_state(State state, State states, const Context& context) {
  if (state >= 0 && state < states) return;
  fail("{} names state {}, but the states are 0 to {}", describe(context.history), state,
       states - 1);
}

/// Also orders the successors, and drops the impossible.
void check_distribution(Context& context, State states) {
  std::vector<Successor>& successors = context.successors;
  std::sort(successors.begin(), successors.end(),
            [](const Successor& left, const Successor& right) { return left.state < right.state; });
  if (context.others < 0 || !std::isfinite(context.others)) {
    fail("{} gives other states {}, which is not a probability", describe(context.history),
         context.others);
  }
  double total = context.others * (states - static_cast<double>(successors.size()));
  State previous = -1;
  for (const auto& [state, probability] : successors) {
    check_state(state, states, context);
    if (std::exchange(previous, state) == state) {
      fail("{}[{}] is given twice", describe(context.history), state);
    }
    if (probability < context.others || std::isnan(probability)) {
      fail("{}[{}] is {}, which is not a probability from {} up", describe(context.history), state,
           probability, context.others);
    }
    total += probability;
  }
  if (std::abs(total - 1) > sum_tolerance) {
    fail("{} sums to {}, not to 1", describe(context.history), total);
  }
  std::erase_if(successors, [](const Successor& successor) { return successor.probability == 0; });
}

}  // namespace

ContextTable::ContextTable(std::size_t states, std::vector<Context> contexts)
    : states_(static_cast<State>(states)), contexts_(std::move(contexts)) {
  constexpr std::size_t most = std::numeric_limits<State>::max();
  if (states == 0 || states > most) fail("a chain has from 1 to {} states, not {}", most, states);
  std::sort(contexts_.begin(), contexts_.end(), [](const Context& left, const Context& right) {
    return precedes(left.history, right.history);
  });
  check_histories();
  for (Context& context : contexts_) check_distribution(context, states_);
  for (State context = 0; std::cmp_less(context, contexts_.size()); ++context) {
    for (const auto& [state, probability] : contexts_[context].successors) {
      steps_.push_back({state, after(context, state), std::log(probability)});
    }
    offsets_.push_back(steps_.size());
  }
}

void ContextTable::check_histories() const {
  if (find_exactly({}) < 0) fail("a chain needs a start");
  for (std::size_t index = 1; index < contexts_.size(); ++index) {
    const std::span<const State> history = contexts_[index].history;
    if (!precedes(contexts_[index - 1].history, history)) {
      fail("{} is given twice", describe(history));
    }
    for (const State state : history) check_state(state, states_, contexts_[index]);
    if (const auto shorter = history.first(history.size() - 1); find_exactly(shorter) < 0) {
      fail("{} is given, so {} is needed too", describe(history), describe(shorter));
    }
  }
  for (State state = 0; state < states_ && order() > 0; ++state) {
    if (find_exactly({&state, 1}) < 0) fail("{} is not given", describe({&state, 1}));
  }
}

State ContextTable::find_exactly(std::span<const State> history) const {
  const auto found =
      std::partition_point(contexts_.begin(), contexts_.end(),
                           [&](const Context& other) { return precedes(other.history, history); });
  if (found == contexts_.end() || precedes(history, found->history)) return -1;
  return static_cast<State>(found - contexts_.begin());
}

State ContextTable::find(std::span<const State> history) const {
  for (std::size_t length = std::min(history.size(), order()); length > 1; --length) {
    if (const State found = find_exactly(history.last(length)); found >= 0) return found;
  }
  return history.empty() || order() == 0 ? 0 : 1 + history.back();
}

// Every history less its last state is a context, so none that the sequence ends with is longer
// than the present one and `state`.
State ContextTable::after(State context, State state) const {
  if (order() <= 1) return find({&state, 1});
  std::vector<State> history = contexts_[context].history;
  history.push_back(state);
  return find(history);
}

ContextTable::Step ContextTable::unlisted_step(State context, State state) const {
  return {state, after(context, state), std::log(contexts_[context].others)};
}

}  // namespace onegin
