#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace onegin::io {

/// Numbers distinct texts from 0, in order of first appearance.
class Dictionary {
 public:
  Dictionary() = default;
  explicit Dictionary(std::span<const std::string> texts);

  /// The text's code, new or old. Throws Error past `max_symbols`.
  std::int32_t add(std::string_view text) {
    const std::size_t slot = slot_of(text);
    return slots_[slot] >= 0 ? slots_[slot] : insert(slot, text);
  }
  /// The text's code, or -1.
  std::int32_t find(std::string_view text) const { return slots_[slot_of(text)]; }

  const std::vector<std::string>& texts() const { return texts_; }
  /// The texts, leaving the dictionary empty.
  std::vector<std::string> take();

 private:
  std::size_t slot_of(std::string_view text) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t slot = std::hash<std::string_view>()(text) & mask;
    while (slots_[slot] >= 0 && texts_[slots_[slot]] != text) slot = (slot + 1) & mask;
    return slot;
  }
  std::int32_t insert(std::size_t slot, std::string_view text);

  std::vector<std::string> texts_;
  /// Open addressing: a power of two of them, at most half in use.
  std::vector<std::int32_t> slots_ = std::vector<std::int32_t>(16, -1);
};

}  // namespace onegin::io
