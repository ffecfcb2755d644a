#pragma once

#include <cstddef>
#include <memory>
#include <span>

namespace onegin {

/// Returns a block to the cache of the thread that frees it.
struct ScratchReturn {
  unsigned size_class = 0;
  void operator()(void* block) const noexcept;
};

std::unique_ptr<void, ScratchReturn> borrow_scratch(std::size_t bytes);

/// Working memory, unset and aligned to 64 bytes, with 256 spare bytes at its end for vector code
/// to run over. Each thread reuses its blocks, so taking one costs a few nanoseconds.
template <class T = double>
class Scratch {
 public:
  explicit Scratch(std::size_t size) : block_(borrow_scratch(size * sizeof(T))), size_(size) {}

  T* data() const { return static_cast<T*>(block_.get()); }
  std::size_t size() const { return size_; }
  std::span<T> span() const { return {data(), size_}; }
  T& operator[](std::size_t index) const { return data()[index]; }

 private:
  std::unique_ptr<void, ScratchReturn> block_;
  std::size_t size_;
};

}  // namespace onegin
