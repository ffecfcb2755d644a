#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/dictionary.hpp"
#include "onegin/match.hpp"

namespace onegin::match {

using Code = std::int32_t;

/// Numbers codes afresh from 0, in order of first appearance. It empties in the time that it took
/// to fill.
class Renumbering {
 public:
  Code add(Code code) {
    if (static_cast<std::size_t>(code) >= numbers_.size()) numbers_.resize(2 * code + 128, -1);
    if (numbers_[code] < 0) {
      numbers_[code] = static_cast<Code>(codes_.size());
      codes_.push_back(code);
    }
    return numbers_[code];
  }
  std::span<const Code> codes() const { return codes_; }
  void clear() {
    for (const Code code : codes_) numbers_[code] = -1;
    codes_.clear();
  }

 private:
  std::vector<Code> numbers_;
  std::vector<Code> codes_;
};

/// Two texts as positions in the list of their distinct symbols.
struct CodedPair {
  std::vector<Code> first;
  std::vector<Code> second;
  std::vector<std::string_view> symbols;
};

/// Keeps its memory from one pair to the next.
class Encoder {
 public:
  explicit Encoder(Tokens tokens) : tokens_(tokens) {}

  /// Valid until the next call.
  const CodedPair& encode(const TextPair& pair);

 private:
  void encode(std::string_view text, std::vector<Code>& codes);

  Tokens tokens_;
  Dictionary longer_;  ///< The symbols of more than a byte.
  Renumbering numbers_;
  CodedPair coded_;
};

}  // namespace onegin::match
