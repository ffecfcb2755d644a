#include "io/table/cell_index.hpp"

#include <array>
#include <bit>
#include <cstring>

#include "io/table/scanner.hpp"

namespace onegin::io {
namespace {

constexpr std::size_t block = 64;

struct Ends {
  std::uint64_t bits = 0;
  std::size_t count = 0;
};

/// Among `block` bytes. The compiler turns the comparisons into vector code.
Ends find_ends(const char* text, char delimiter) {
  constexpr std::uint64_t ones = 0x0101010101010101;
  constexpr std::uint64_t gather = 0x0102040810204080;  // Moves each byte's flag to the top byte.
  std::array<std::uint8_t, block> flags;
  for (std::size_t at = 0; at < block; ++at)
    flags[at] = (text[at] == delimiter ? 1 : 0) | (text[at] == '\n' ? 1 : 0);
  std::uint64_t bits = 0;
  std::uint64_t sums = 0;
#pragma GCC unroll 8
  for (std::size_t at = 0; at < block; at += sizeof bits) {
    std::uint64_t word = 0;
    std::memcpy(&word, &flags[at], sizeof word);
    bits |= word * gather >> 56 << at;
    sums += word;
  }
  return {bits, sums * ones >> 56};
}

}  // namespace

CellIndex::CellIndex(std::string& text, char delimiter, std::size_t fields)
    : text_(text), size_(text.size()), fields_(fields), starts_(size_ + block) {
  if (std::endian::native != std::endian::little || delimiter == ' ' ||
      text.find('"') != std::string::npos) {
    return;
  }
  const std::size_t lines = count_line_ends(text);
  text.append(decimal_reach + block, '\0');
  if (find_cells(delimiter) == lines * fields && are_rows_filled(lines, delimiter)) rows_ = lines;
}

std::size_t CellIndex::find_cells(char delimiter) {
  constexpr std::size_t group = 6;  // Writing a few too many costs less than a wrong branch.
  constexpr std::uint64_t last_bit = std::uint64_t{1} << 63;
  starts_[0] = 0;
  std::uint32_t* next = starts_.data() + 1;
  for (std::size_t first = 0; first < size_; first += block) {
    auto [bits, count] = find_ends(&text_[first], delimiter);
    for (std::uint32_t* out = next; bits != 0; out += group) {
#pragma GCC unroll 6
      for (std::size_t index = 0; index < group; ++index, bits &= bits - 1)
        out[index] = first + 1 + std::countr_zero(bits | last_bit);
    }
    next += count;
  }
  return next - starts_.data() - 1;
}

bool CellIndex::are_rows_filled(std::size_t rows, char delimiter) const {
  const char* text = text_.data();
  const std::uint32_t* starts = starts_.data();
  for (std::size_t row = 0; row < rows; ++row, starts += fields_) {
    const char* first = text + starts[0];
    const char* end = text + starts[fields_];
    if (end[-1] != '\n') return false;
    if (*first > ' ' && *first != delimiter) continue;
    if (Scanner({first, end}, delimiter).look() != Scanner::Line::filled) return false;
  }
  return true;
}

}  // namespace onegin::io
