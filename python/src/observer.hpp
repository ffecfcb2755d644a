#pragma once

#include <nanobind/stl/string.h>

#include <chrono>

#include "bindings.hpp"
#include "onegin/fit.hpp"

namespace onegin::python {

/// Passes progress on to `report`, unless that is None, and lets Python handle Ctrl-C.
class Observer {
 public:
  explicit Observer(nb::handle report) : report_(report) {}

  void operator()(const Progress& progress) {
    // Taking the GIL from a busy thread costs milliseconds, so signals alone seldom ask for it.
    constexpr std::chrono::milliseconds pause(50);
    const auto now = std::chrono::steady_clock::now();
    if (report_.is_none() && now < checked_ + pause) return;
    checked_ = now;
    const WithGil held;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    if (report_.is_none()) return;
    report_(progress.states, progress.stage, progress.iteration, progress.log_likelihood);
  }

 private:
  nb::handle report_;
  std::chrono::steady_clock::time_point checked_ = std::chrono::steady_clock::now();
};

}  // namespace onegin::python
