#include "base/parallel.hpp"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <charconv>
#include <condition_variable>
#include <cstdlib>
#include <exception>
#include <mutex>
#include <string_view>
#include <thread>

#include "base/fail.hpp"
#include "base/memory.hpp"

namespace onegin {
namespace {

constexpr unsigned most_threads = 1024;

unsigned usable_cores() {
#ifdef __linux__
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

/// Each takes address space for its stack and its heap, and keeps working memory.
unsigned affordable_threads() {
  constexpr std::size_t bytes_each = std::size_t{320} << 20;
  return std::clamp<std::size_t>(usable_memory() / bytes_each, 1, most_threads);
}

unsigned thread_cap() {
  const char* setting = std::getenv("ONEGIN_THREADS");
  if (setting == nullptr || *setting == '\0') return most_threads;
  const std::string_view text = setting;
  unsigned cap = 0;
  if (std::from_chars(text.begin(), text.end(), cap).ptr != text.end() || cap == 0) {
    fail("ONEGIN_THREADS is \"{}\"; set it to a whole number from 1 up", text);
  }
  return std::min(cap, most_threads);
}

/// The tasks of one parallel_for, which any number of threads take in order.
class Job {
 public:
  Job(std::size_t count, const std::function<void(std::size_t)>& task)
      : count_(count), task_(task), failed_index_(count) {}

  void work() {
    for (std::size_t index = next_++; index < count_; index = next_++) {
      try {
        task_(index);
      } catch (...) {
        next_ = count_;
        const std::lock_guard lock(mutex_);
        if (index < failed_index_) {
          failed_index_ = index;
          failure_ = std::current_exception();
        }
      }
    }
  }

  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  std::size_t count_;
  const std::function<void(std::size_t)>& task_;
  std::atomic<std::size_t> next_ = 0;
  std::mutex mutex_;
  std::size_t failed_index_;
  std::exception_ptr failure_;
};

/// Sleeping threads that keep their scratch memory warm between calls.
class Pool {
 public:
  /// Never destroyed, since its threads outlive main. A forked child has none of them, and perhaps
  /// a locked mutex, so it starts afresh.
  static Pool& instance() {
    static Pool* const pool = [] {
      pthread_atfork(nullptr, nullptr, [] { new (&instance()) Pool; });
      return new Pool;
    }();
    return *pool;
  }

  void run(Job& job, unsigned helpers) {
    std::unique_lock lock(mutex_);
    if (job_ != nullptr) {
      lock.unlock();
      return job.work();
    }
    for (; threads_ < helpers; ++threads_) std::thread([this] { serve(); }).detach();
    job_ = &job;
    vacancies_ = helpers;
    lock.unlock();
    posted_.notify_all();
    job.work();
    lock.lock();
    vacancies_ = 0;
    finished_.wait(lock, [this] { return working_ == 0; });
    job_ = nullptr;
  }

 private:
  [[noreturn]] void serve() {
    std::unique_lock lock(mutex_);
    while (true) {
      posted_.wait(lock, [this] { return vacancies_ > 0; });
      --vacancies_;
      ++working_;
      Job& job = *job_;
      lock.unlock();
      job.work();
      lock.lock();
      if (--working_ == 0) finished_.notify_one();
    }
  }

  std::mutex mutex_;
  std::condition_variable posted_;
  std::condition_variable finished_;
  Job* job_ = nullptr;
  unsigned threads_ = 0;
  unsigned vacancies_ = 0;
  unsigned working_ = 0;
};

}  // namespace

unsigned thread_count(unsigned requested) {
  static const unsigned cores = std::min(usable_cores(), affordable_threads());
  static const unsigned cap = thread_cap();
  return std::min(requested == 0 ? cores : requested, cap);
}

void parallel_for(std::size_t count, unsigned threads,
                  const std::function<void(std::size_t)>& task) {
  const std::size_t workers = std::min<std::size_t>(count, thread_count(threads));
  if (workers <= 1) {
    for (std::size_t index = 0; index < count; ++index) task(index);
    return;
  }
  Job job(count, task);
  Pool::instance().run(job, static_cast<unsigned>(workers - 1));
  job.rethrow();
}

}  // namespace onegin
