#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "base/fail.hpp"
#include "onegin/stream.hpp"

namespace onegin {

/// Throws Error unless the backlog could belong to a chain of so many states.
inline void check_backlog(const Backlog& backlog, std::size_t states) {
  if (backlog.evidence.size() % states != 0 || backlog.evidence.size() / states > backlog.delay ||
      backlog.predicted.size() != backlog.evidence.size() + states) {
    fail("the waiting rows do not suit this model and delay");
  }
  for (const std::vector<double>* logs : {&backlog.predicted, &backlog.evidence}) {
    if (!std::all_of(logs->begin(), logs->end(), [](double log) { return log <= 0x1p64; }))
      fail("a waiting row has a weight that is out of range");
  }
}

inline void append_logs(std::vector<double>& logs, std::span<const double> row) {
  logs.insert(logs.end(), row.begin(), row.end());
}

inline void drop_oldest(Backlog& backlog, std::size_t rows, std::size_t states) {
  for (std::vector<double>* logs : {&backlog.predicted, &backlog.evidence})
    logs->erase(logs->begin(), logs->begin() + static_cast<std::ptrdiff_t>(rows * states));
}

}  // namespace onegin
