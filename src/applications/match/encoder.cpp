#include "applications/match/encoder.hpp"

#include <algorithm>
#include <cstring>

#include "base/unicode.hpp"

namespace onegin {
namespace {

bool parts_words(char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }

/// In few branches, since on short texts those are most of the cost.
bool is_ascii(std::string_view text) {
  const std::size_t size = text.size();
  if (size < 4) return size == 0 || ((text[0] | text[size / 2] | text[size - 1]) & 0x80) == 0;
  const auto four_from = [&](std::size_t place) {
    std::uint32_t bytes = 0;
    std::memcpy(&bytes, &text[std::min(place, size - 4)], 4);
    return bytes;
  };
  std::uint32_t bits = 0;
  for (std::size_t at = 0; at < size; at += 16) {
    bits |= four_from(at) | four_from(at + 4) | four_from(at + 8) | four_from(at + 12);
  }
  return (bits & 0x80808080) == 0;
}

template <class Visit>
void for_each_symbol(std::string_view text, Tokens tokens, Visit visit) {
  const char* const end = text.data() + text.size();
  for (const char *from = text.data(), *to = from; from != end; from = to) {
    to = from + 1;
    if (tokens == Tokens::characters) {
      while (to != end && continues_character(*to)) ++to;
    } else if (parts_words(*from)) {
      continue;
    } else {
      to = std::find_if(to, end, [](char byte) { return parts_words(byte); });
    }
    visit(std::string_view(from, to - from));
  }
}

}  // namespace

std::vector<std::string_view> split_symbols(std::string_view text, Tokens tokens) {
  std::vector<std::string_view> symbols;
  for_each_symbol(text, tokens, [&](std::string_view symbol) { symbols.push_back(symbol); });
  return symbols;
}

namespace match {

Code Renumbering::insert(Code code) {
  if (code >= std::ssize(numbers_)) numbers_.resize(code + code / 2 + 128, -1);
  codes_.push_back(code);
  return numbers_[code] = static_cast<Code>(codes_.size() - 1);
}

inline Code Encoder::code_of(std::string_view symbol) {
  constexpr Code two_byte_codes = 256 + 0x800;
  const auto first = static_cast<unsigned char>(symbol[0]);
  if (symbol.size() == 1) return first;
  if (symbol.size() == 2 && first >> 5 == 0b110 && continues_character(symbol[1])) {
    return 256 + ((first & 0x1F) << 6 | (symbol[1] & 0x3F));
  }
  return two_byte_codes + longer_.add(symbol);
}

const CodedPair& Encoder::encode(const TextPair& pair) {
  numbers_.clear();
  coded_.symbols.clear();
  encode(pair.first, coded_.first);
  encode(pair.second, coded_.second);
  return coded_;
}

void Encoder::encode(std::string_view text, std::vector<Code>& codes) {
  codes.resize(text.size());
  Code* next = codes.data();
  const auto add = [&](std::string_view symbol) {
    *next++ = numbers_.add(code_of(symbol), [&] { coded_.symbols.push_back(symbol); });
  };
  if (tokens_ == Tokens::characters && is_ascii(text)) {
    for (const char& letter : text) add({&letter, 1});
  } else {
    for_each_symbol(text, tokens_, add);
  }
  codes.resize(next - codes.data());
}

bool Encoder::spell(TextPair& pair, std::size_t longest, char*& room) {
  constexpr std::size_t most_bytes = 255;
  if (tokens_ == Tokens::characters && is_ascii(pair.first) && is_ascii(pair.second)) {
    return std::max(pair.first.size(), pair.second.size()) <= longest;
  }
  if (bytes_.codes().size() > most_bytes / 2) bytes_.clear();
  return spell(pair.first, longest, room) && spell(pair.second, longest, room) &&
         bytes_.codes().size() <= most_bytes;
}

bool Encoder::spell(std::string_view& text, std::size_t longest, char*& room) {
  char* const bytes = room;
  std::size_t size = 0;
  for_each_symbol(text, tokens_, [&](std::string_view symbol) {
    if (size++ < longest) bytes[size - 1] = static_cast<char>(bytes_.add(code_of(symbol)));
  });
  text = {bytes, std::min(size, longest)};
  room += text.size();
  return size <= longest;
}

}  // namespace match
}  // namespace onegin
