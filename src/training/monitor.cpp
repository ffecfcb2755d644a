#include "training/monitor.hpp"

#include <chrono>
#include <exception>
#include <future>
#include <utility>

namespace onegin::training {
namespace {

constexpr std::chrono::milliseconds interval{100};

/// Not an Error, so that nothing on the way out takes it for a model that failed.
struct Stopped : std::exception {};

}  // namespace

void Monitor::watch(const std::function<void()>& work,
                    const std::function<void(const Progress&)>& progress) {
  if (!progress) return work();
  // One pass over long data can take seconds, so the calling thread does none of the work.
  std::future<void> done = std::async(std::launch::async, work);
  try {
    while (done.wait_for(interval) == std::future_status::timeout) progress(latest());
  } catch (...) {
    stopping_ = true;
    done.wait();
    throw;
  }
  done.get();
  progress(latest());
}

void Monitor::begin(std::size_t states, std::string stage) {
  const std::lock_guard lock(mutex_);
  progress_ = {.states = states, .stage = std::move(stage)};
}

void Monitor::count(double log_likelihood) {
  if (stopping_) throw Stopped();
  const std::lock_guard lock(mutex_);
  if (progress_.iteration++ == 0 || log_likelihood > progress_.log_likelihood) {
    progress_.log_likelihood = log_likelihood;
  }
}

Progress Monitor::latest() {
  const std::lock_guard lock(mutex_);
  return progress_;
}

}  // namespace onegin::training
