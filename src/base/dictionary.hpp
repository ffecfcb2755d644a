#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace onegin {

/// Numbers distinct texts from 0, in order of first appearance.
class Dictionary {
 public:
  static constexpr std::size_t most_texts = 10'000'000;

  Dictionary() = default;
  explicit Dictionary(std::span<const std::string> texts);

  /// The text's code, new or old. Throws Error past `most_texts`.
  std::int32_t add(std::string_view text) {
    const std::int32_t code = find(text);
    return code >= 0 ? code : insert(text);
  }
  /// The text's code, or -1.
  std::int32_t find(std::string_view text) const { return find(text, key_of(text)); }
  /// The same, quicker, on a little-endian machine and where eight bytes can be read.
  std::int32_t find_padded(std::string_view text) const {
    if (text.size() > packed) return find(text);
    std::uint64_t word = 0;
    std::memcpy(&word, text.data(), sizeof word);
    return find(text, (word & ((std::uint64_t{1} << 8 * text.size()) - 1)) | text.size() << 56);
  }

  const std::vector<std::string>& texts() const { return texts_; }
  /// The texts, leaving the dictionary empty.
  std::vector<std::string> take();

 private:
  struct Slot {
    std::uint64_t key = 0;
    std::int32_t code = -1;
  };

  static constexpr std::size_t packed = 7;

  /// A short text is its own key, with its size in the top byte. A longer one is hashed.
  static std::uint64_t key_of(std::string_view text) {
    if (text.size() > packed) return std::hash<std::string_view>()(text) | std::uint64_t{1} << 63;
    std::uint64_t key = 0;
    for (std::size_t index = text.size(); index-- > 0;)
      key = key << 8 | static_cast<unsigned char>(text[index]);
    return key | text.size() << 56;
  }
  std::int32_t find(std::string_view text, std::uint64_t key) const {
    for (std::size_t index = home(key);; ++index) {
      const Slot& slot = slots_[index & (slots_.size() - 1)];
      if (slot.code < 0 ||
          (slot.key == key && (text.size() <= packed || texts_[slot.code] == text)))
        return slot.code;
    }
  }
  static std::size_t home(std::uint64_t key) {
    constexpr std::uint64_t golden = 0x9E3779B97F4A7C15;
    return (key ^ key >> 29) * golden >> 32;
  }
  std::int32_t insert(std::string_view text);
  void place(Slot slot);

  std::vector<std::string> texts_;
  /// Open addressing: a power of two of them, at most half in use.
  std::vector<Slot> slots_ = std::vector<Slot>(256);
};

}  // namespace onegin
