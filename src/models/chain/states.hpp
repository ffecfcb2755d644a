#pragma once

#include <cmath>
#include <cstddef>

#include "base/fail.hpp"
#include "onegin/sequences.hpp"

namespace onegin {

/// Stands for a state that was not observed.
inline constexpr State missing_state = -1;

inline void check_one_column(const Sequences& data) {
  if (data.columns() == 1) return;
  fail("a chain takes one column of states, but the data have {} columns", data.columns());
}

/// Throws DataError if the value in `row` is neither missing nor one of `states`.
template <class Value>
State state_at(const Value* values, std::size_t row, State states) {
  const Value value = values[row];
  if (value >= 0 && value < states && static_cast<Value>(static_cast<State>(value)) == value) {
    return static_cast<State>(value);
  }
  if (std::isnan(value)) return missing_state;
  throw DataError(row, 0, fmt::format("{} is not one of the states 0 to {}", value, states - 1));
}

}  // namespace onegin
