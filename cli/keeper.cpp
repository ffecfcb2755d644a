#include "keeper.hpp"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>

#include "onegin/error.hpp"

namespace onegin::cli {
namespace {

using Clock = std::chrono::steady_clock;

volatile std::sig_atomic_t caught = 0;

/// The signal makes a waiting read fail. The alarm does so for a read that was about to begin.
void note_signal(int number) {
  if (caught == 0) caught = number;
  alarm(1);
}

void catch_signals() {
  struct sigaction action {};
  action.sa_handler = note_signal;
  sigaction(SIGALRM, &action, nullptr);
  action.sa_flags = SA_RESETHAND;
  for (const int number : {SIGINT, SIGTERM}) sigaction(number, &action, nullptr);
}

}  // namespace

void keep_saving(const std::function<void(const std::function<void()>&)>& work,
                 const std::function<void()>& save) {
  catch_signals();
  Clock::time_point due;
  try {
    work([&] {
      if (caught != 0) throw Error("interrupted");
      const Clock::time_point begun = Clock::now();
      if (begun < due) return;
      save();
      due = begun + std::max<Clock::duration>(std::chrono::seconds(1), 10 * (Clock::now() - begun));
    });
  } catch (const Error&) {
    save();
    if (caught != 0) std::raise(caught);
    throw;
  }
  save();
}

}  // namespace onegin::cli
