#include "applications/match/encoder.hpp"

#include <algorithm>

#include "base/unicode.hpp"

namespace onegin {
namespace {

bool parts_words(char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }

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

const match::CodedPair& match::Encoder::encode(const TextPair& pair) {
  numbers_.clear();
  coded_.symbols.clear();
  encode(pair.first, coded_.first);
  encode(pair.second, coded_.second);
  return coded_;
}

void match::Encoder::encode(std::string_view text, std::vector<Code>& codes) {
  codes.resize(text.size());
  Code* next = codes.data();
  for_each_symbol(text, tokens_, [&](std::string_view symbol) {
    const Code code = numbers_.add(symbol.size() == 1 ? static_cast<unsigned char>(symbol[0])
                                                      : 256 + longer_.add(symbol));
    if (code == std::ssize(coded_.symbols)) coded_.symbols.push_back(symbol);
    *next++ = code;
  });
  codes.resize(next - codes.data());
}

}  // namespace onegin
