#include "base/scratch.hpp"

#include <array>
#include <bit>
#include <utility>

#include "onegin/matrix.hpp"

namespace onegin {
namespace {

constexpr std::size_t spare_bytes = 256;
constexpr std::size_t most_cached_bytes = std::size_t{96} << 20;

/// Free blocks by size, a power of two. Each holds the address of the next in its first bytes.
class BlockCache {
 public:
  ~BlockCache() {
    for (void* block : heads_) {
      while (block != nullptr) detail::release(std::exchange(block, next(block)));
    }
  }

  void* take(unsigned size_class) {
    void*& head = heads_[size_class];
    if (head == nullptr) return detail::allocate(bytes(size_class));
    cached_bytes_ -= bytes(size_class);
    return std::exchange(head, next(head));
  }

  void give(void* block, unsigned size_class) {
    if (cached_bytes_ + bytes(size_class) > most_cached_bytes) return detail::release(block);
    cached_bytes_ += bytes(size_class);
    next(block) = std::exchange(heads_[size_class], block);
  }

 private:
  static std::size_t bytes(unsigned size_class) { return std::size_t{1} << size_class; }
  static void*& next(void* block) { return *static_cast<void**>(block); }

  std::array<void*, 64> heads_{};
  std::size_t cached_bytes_ = 0;
};

thread_local BlockCache block_cache;

}  // namespace

void ScratchReturn::operator()(void* block) const noexcept { block_cache.give(block, size_class); }

std::unique_ptr<void, ScratchReturn> borrow_scratch(std::size_t bytes) {
  const auto size_class = static_cast<unsigned>(std::bit_width(bytes + spare_bytes - 1));
  return {block_cache.take(size_class), {size_class}};
}

}  // namespace onegin
