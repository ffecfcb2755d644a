#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include "models/chain/context_table.hpp"

namespace onegin {

/// The probabilities of the contexts that a chain may be in after states that were not seen. They
/// are kept as logarithms, since the next state that is seen may leave only the least likely.
class Belief {
 public:
  Belief(const ContextTable& table, State context) : table_(table), logs_{{context, 0}} {}

  /// Passes over states that are not known.
  void skip(std::size_t steps);
  /// Returns the log probability of `state`, and takes it as known.
  double observe(State state);

  const std::map<State, double>& logs() const { return logs_; }
  /// Of the next state.
  std::vector<double> distribution() const;

 private:
  std::map<State, double> advanced() const;

  const ContextTable& table_;
  std::map<State, double> logs_;
};

}  // namespace onegin
