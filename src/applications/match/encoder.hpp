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
  /// Calls `on_new()` if the code is.
  template <class OnNew = void (*)()>
  Code add(
      Code code, OnNew on_new = [] {}) {
    if (code < std::ssize(numbers_) && numbers_[code] >= 0) [[likely]] {
      return numbers_[code];
    }
    on_new();
    return insert(code);
  }
  std::span<const Code> codes() const { return codes_; }
  void clear() {
    for (const Code code : codes_) numbers_[code] = -1;
    codes_.clear();
  }

 private:
  Code insert(Code code);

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
  /// Gives a pair a byte below 255 for each symbol, if need be at `room`, which then moves past
  /// them. False if it has too many symbols, or a text has more than `longest`.
  bool spell(TextPair& pair, std::size_t longest, char*& room);

 private:
  Code code_of(std::string_view symbol);
  void encode(std::string_view text, std::vector<Code>& codes);
  bool spell(std::string_view& text, std::size_t longest, char*& room);

  Tokens tokens_;
  Dictionary longer_;  ///< The symbols that are not their own codes.
  Renumbering numbers_;
  Renumbering bytes_;  ///< Kept from pair to pair while it has room, which saves most of its work.
  CodedPair coded_;
};

}  // namespace onegin::match
