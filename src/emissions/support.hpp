#pragma once

#include <fmt/core.h>

#include <cmath>
#include <limits>
#include <string>
#include <string_view>

namespace onegin {

/// The values that a column may hold.
struct Support {
  std::string_view noun = "a finite number";
  double least = std::numeric_limits<double>::lowest();
  double most = std::numeric_limits<double>::max();
  bool whole = false;

  bool holds(double value) const {
    return value >= least && value <= most && (!whole || value == std::trunc(value));
  }

  std::string objection(double value) const {
    return holds(value) ? "" : fmt::format("{} is not {}", value, noun);
  }
};

inline constexpr Support count_support{"a count", 0, 0x1p63, true};
inline constexpr Support non_negative_support{"a number from 0 up", 0};

inline constexpr Support positive_support{"a number above 0",
                                          std::numeric_limits<double>::denorm_min()};

constexpr Support trials_support(double trials) {
  return {"a count up to the number of trials", 0, trials, true};
}

}  // namespace onegin
