#pragma once

#include <cstddef>
#include <functional>

namespace onegin {

/// The threads that a call may use when it asks for `requested`, where 0 means all usable cores.
unsigned thread_count(unsigned requested);

/// Runs task(0) to task(count - 1) on up to `threads` threads, the calling one included.
///
/// If tasks throw, the rest are dropped and the error of the lowest index is rethrown. A call from
/// inside a task, or while another thread's is running, stays on its own thread. Safe after fork.
void parallel_for(std::size_t count, unsigned threads,
                  const std::function<void(std::size_t)>& task);

}  // namespace onegin
