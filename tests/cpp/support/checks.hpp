#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <string>

#include "onegin/execution.hpp"

namespace onegin {

/// Runs `check` on each instruction set of this machine.
template <class Check>
void on_every_instruction_set(Check check) {
  const std::string before = instruction_set();
  for (const std::string& name : instruction_sets()) {
    SCOPED_TRACE(name);
    use_instruction_set(name);
    check();
  }
  use_instruction_set(before);
}

/// Within `tolerance`, which is relative for values beyond 1.
inline testing::AssertionResult close_to(double actual, double expected, double tolerance) {
  if (actual == expected) return testing::AssertionSuccess();
  if (std::isfinite(expected) &&
      std::abs(actual - expected) <= tolerance * std::max(1.0, std::abs(expected))) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << actual << " is not " << expected;
}

inline testing::AssertionResult close_to(std::span<const double> actual,
                                         std::span<const double> expected, double tolerance) {
  if (actual.size() != expected.size()) {
    return testing::AssertionFailure() << actual.size() << " values, not " << expected.size();
  }
  for (std::size_t at = 0; at < actual.size(); ++at) {
    auto result = close_to(actual[at], expected[at], tolerance);
    if (!result) return result << " at " << at;
  }
  return testing::AssertionSuccess();
}

}  // namespace onegin
