#pragma once

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <functional>

#include "onegin/fit.hpp"

namespace onegin::cli {

/// One line on a terminal, rewritten in place and gone when the work ends.
class ProgressLine {
 public:
  /// Sets `progress`, unless there is no one to show it to.
  ProgressLine(bool quiet, std::function<void(const Progress&)>& progress)
      : shown_(!quiet && isatty(STDERR_FILENO) != 0) {
    if (shown_) progress = show;
  }
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() {
    if (shown_) std::fputs("\r\033[K", stderr);
  }

 private:
  static void show(const Progress& progress) {
    fmt::print(stderr, "\r{} states, {}, iteration {}: {:.4f}\033[K", progress.states,
               progress.stage, progress.iteration, progress.log_likelihood);
  }

  bool shown_;
};

}  // namespace onegin::cli
