#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "models/chain/graph.hpp"
#include "onegin/chain.hpp"

namespace onegin {

/// A chain's contexts as an automaton: each state leads from one context to the next.
///
/// Context 0 is the start and, from order 1 up, context 1 + s is the state s alone.
class ContextTable {
 public:
  struct Step {
    State state = 0;
    State context = 0;  ///< That it leads to.
    double log_probability = 0;
  };

  /// Throws Error unless the contexts are as MarkovChain describes them.
  ContextTable(std::size_t states, std::vector<Context> contexts);

  State states() const { return states_; }
  std::size_t order() const { return contexts_.back().history.size(); }
  std::span<const Context> contexts() const { return contexts_; }

  /// The longest context that `history` ends with.
  State find(std::span<const State> history) const;

  /// One for each of the context's successors.
  std::span<const Step> steps(State context) const {
    return {steps_.data() + offsets_[context], steps_.data() + offsets_[context + 1]};
  }

  Step step(State context, State state) const {
    const std::span<const Step> listed = steps(context);
    if (listed.size() == static_cast<std::size_t>(states_)) return listed[state];
    const auto found = std::partition_point(listed.begin(), listed.end(),
                                            [&](const Step& step) { return step.state < state; });
    return found != listed.end() && found->state == state ? *found : unlisted_step(context, state);
  }

  /// Calls `visit(state, probability, next context)` for each state that can follow.
  template <class Visit>
  void for_each_move(State context, Visit visit) const {
    const Context& row = contexts_[context];
    State state = 0;
    const auto visit_others = [&](State end) {
      for (; row.others > 0 && state < end; ++state)
        visit(state, row.others, after(context, state));
    };
    for (std::size_t index = 0; index < row.successors.size(); ++index, ++state) {
      const Step& step = steps(context)[index];
      visit_others(step.state);
      visit(step.state, row.successors[index].probability, step.context);
    }
    visit_others(states_);
  }

 private:
  /// The number of the context with just this history, or -1.
  State find_exactly(std::span<const State> history) const;
  State after(State context, State state) const;
  Step unlisted_step(State context, State state) const;
  void check_histories() const;

  State states_;
  std::vector<Context> contexts_;
  std::vector<std::size_t> offsets_ = {0};
  std::vector<Step> steps_;
};

}  // namespace onegin
