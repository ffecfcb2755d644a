#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <mutex>
#include <string>

#include "onegin/fit.hpp"
#include "training/large/checkpoint.hpp"

namespace onegin::training {

/// Carries news from the threads that train to the caller's, and a request to stop back.
class Monitor {
 public:
  explicit Monitor(const std::string& checkpoint = "") : checkpoint_(checkpoint) {}

  Checkpoint& checkpoint() { return checkpoint_; }

  /// Runs `work`, meanwhile calling `progress`, if there is one, on this thread. What either of
  /// them throws stops both and is rethrown.
  void watch(const std::function<void()>& work,
             const std::function<void(const Progress&)>& progress);

  void begin(std::size_t states, std::string stage);
  /// Counts one pass over the data, or throws if the caller has asked to stop.
  void count(double log_likelihood);

 private:
  Progress latest();

  Checkpoint checkpoint_;
  std::mutex mutex_;
  Progress progress_;
  std::atomic<bool> stopping_ = false;
};

}  // namespace onegin::training
