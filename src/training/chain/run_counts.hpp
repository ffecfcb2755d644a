#pragma once

#include <cstddef>
#include <vector>

#include "onegin/chain.hpp"

namespace onegin::training {

/// How often each state follows one history.
struct Tally {
  std::vector<State> history;
  std::vector<std::pair<State, double>> counts;  ///< Of the states that do, in rising order.
  double total = 0;
};

/// Counts the runs of states in some sequences, one length after another. A run holds no missing
/// state, and counts with its sequence's weight.
class RunCounts {
 public:
  /// Borrows the data. Throws DataError for a value that is not one of the states.
  RunCounts(const Sequences& data, State states);

  /// Of the first state of each sequence.
  Tally starts() const;
  /// A tally for each history that some state follows, in their order. The histories are empty at
  /// the first call, and one state longer at each after it.
  std::vector<Tally> next();

 private:
  struct Run {
    State history;  ///< A run of the length before.
    State last;
    double count;
  };

  template <class Numbers>
  std::vector<Run> extend(Numbers numbers);
  double weight(std::size_t sequence) const;

  const Sequences& data_;
  State states_;
  Buffer<State> values_;
  /// For each row, the run that ends just before it, or -1.
  Buffer<State> before_;
  std::vector<std::vector<State>> runs_ = {{}};
};

}  // namespace onegin::training
