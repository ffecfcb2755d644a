#include "kernels/edit_distance.hpp"

#include <algorithm>

#include "kernels/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/edit_distance.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace onegin::kernels::HWY_NAMESPACE {
namespace {

constexpr hn::CappedTag<std::uint8_t, 64> byte_tag;
constexpr std::size_t byte_lanes = hn::MaxLanes(byte_tag);
using ByteRow = std::uint8_t[byte_lanes];

/// A short text in each lane, a position in each row.
struct TextLanes {
  /// Fills the lane up to the longest text, so that the loop's end is always foreseen.
  HWY_INLINE void set(std::size_t lane, std::string_view text) {
    sizes[lane] = text.size();
    if (text.empty()) text = " ";
    const std::size_t last = text.size() - 1;
    const std::size_t rows = longest;
    for (std::size_t row = 0; row < rows; ++row) bytes[row][lane] = text[std::min(row, last)];
  }

  HWY_INLINE auto all_bits() const {
    auto bits = hn::Zero(byte_tag);
    for (std::size_t row = 0; row < longest; ++row) {
      bits = hn::Or(bits, hn::Load(byte_tag, bytes[row]));
    }
    return bits;
  }

  alignas(64) ByteRow bytes[longest_short_text];
  alignas(64) ByteRow sizes;
  std::size_t longest;
};

/// Finds what aligning saves over deleting and inserting everything: 2 for each equal pair and 1
/// for each other. `savings[j]` ends as that of the whole first text and j symbols of the second.
void find_savings(const TextLanes& first, const TextLanes& second, ByteRow* savings) {
  const auto zero = hn::Zero(byte_tag);
  const std::size_t columns = second.longest;
  for (std::size_t column = 0; column <= columns; ++column) {
    hn::Store(zero, byte_tag, savings[column]);
  }
  auto remaining = hn::Load(byte_tag, first.sizes);
  for (std::size_t row = 0; row < first.longest; ++row) {
    const auto symbol = hn::Load(byte_tag, first.bytes[row]);
    const auto one = hn::Min(remaining, hn::Set(byte_tag, 1));  // Nothing past a text's end.
    const auto two = hn::Add(one, one);
    remaining = hn::Sub(remaining, one);
    auto diagonal = zero;
    auto left = zero;
    for (std::size_t column = 0; column < columns; ++column) {
      const auto above = hn::Load(byte_tag, savings[column + 1]);
      const auto equal = hn::Eq(symbol, hn::Load(byte_tag, second.bytes[column]));
      left = hn::Max(left, hn::Max(above, hn::Add(diagonal, hn::IfThenElse(equal, two, one))));
      hn::Store(left, byte_tag, savings[column + 1]);
      diagonal = above;
    }
  }
}

constexpr hn::RebindToUnsigned<Tag> word_tag;
using Words = hn::Vec<decltype(word_tag)>;
using WordRow = std::uint64_t[lanes];

/// Bit r of `planes[b][w]` becomes bit b of the symbol of row 64 w + r.
void slice_rows(std::span<const std::int32_t> rows, unsigned bits, WordRow* planes) {
  alignas(64) WordRow symbols[64];
  const std::size_t height = std::min<std::size_t>(64, rows.size());
  std::fill_n(symbols[0], height * lanes, 0);
  for (std::size_t row = 0; row < rows.size(); ++row) symbols[row % 64][row / 64] = rows[row];
  for (unsigned bit = 0; bit < bits; ++bit) {
    const Words wanted = hn::Set(word_tag, std::uint64_t{1} << bit);
    for (std::size_t word = 0; word < lanes; word += vector_size) {
      Words plane = hn::Zero(word_tag);
      for (std::size_t row = 0; row < height; ++row) {
        const auto set = hn::TestBit(hn::Load(word_tag, symbols[row] + word), wanted);
        plane = hn::Or(plane, hn::IfThenElseZero(set, hn::Set(word_tag, std::uint64_t{1} << row)));
      }
      hn::Store(plane, word_tag, planes[bit] + word);
    }
  }
}

/// The differences between neighbouring cells, a bit for each row.
struct Differences {
  Words rise;
  Words fall;
};

/// Myers' step: turns the vertical differences of one column into those of the next, given the
/// horizontal one above them, and returns the horizontal ones.
HWY_INLINE Differences next_column(Differences& vertical, Differences above, Words equal) {
  const Words level = hn::Or(equal, vertical.fall);
  equal = hn::Or(equal, above.fall);
  const Words sum = hn::Add(hn::And(equal, vertical.rise), vertical.rise);
  const Words diagonal = hn::Or(hn::Xor(sum, vertical.rise), equal);
  const Differences horizontal = {hn::Or(vertical.fall, hn::Not(hn::Or(diagonal, vertical.rise))),
                                  hn::And(vertical.rise, diagonal)};
  const Words rise = hn::Or(hn::ShiftLeft<1>(horizontal.rise), above.rise);
  const Words fall = hn::Or(hn::ShiftLeft<1>(horizontal.fall), above.fall);
  vertical = {hn::Or(fall, hn::Not(hn::Or(level, rise))), hn::And(rise, level)};
  return horizontal;
}

/// Moves each word up a lane, with `entering` in the first.
HWY_INLINE void pass_down(Words (&words)[vectors_per_tile], std::uint64_t entering) {
  const Words last_lane = hn::Set(word_tag, vector_size - 1);
  const auto rotation =
      hn::IndicesFromVec(word_tag, hn::And(hn::Iota(word_tag, vector_size - 1), last_lane));
  Words before = hn::Set(word_tag, entering);
  ONEGIN_UNROLL
  for (Words& part : words) {
    const Words rotated = hn::TableLookupLanes(part, rotation);
    part = hn::IfThenElse(hn::FirstN(word_tag, 1), before, rotated);
    before = rotated;
  }
}

/// Marks the rows whose symbols differ from those of their words' columns.
HWY_INLINE void compare_symbols(const WordRow* planes, unsigned bits, const std::uint64_t* symbols,
                                Words (&unequal)[vectors_per_tile]) {
  Words wanted = hn::Set(word_tag, 1);
  for (unsigned bit = 0; bit < bits; ++bit, wanted = hn::Add(wanted, wanted)) {
    ONEGIN_UNROLL
    for (std::size_t part = 0; part < vectors_per_tile; ++part) {
      const Words plane = hn::Load(word_tag, planes[bit] + part * vector_size);
      const auto set = hn::TestBit(hn::LoadU(word_tag, symbols + part * vector_size), wanted);
      unequal[part] = hn::Or(unequal[part], hn::IfThenElse(set, hn::Not(plane), plane));
    }
  }
}

}  // namespace

void short_distances(const std::pair<std::string_view, std::string_view>* pairs,
                     std::span<const std::uint16_t> order, double* distances) {
  TextLanes first;
  TextLanes second;
  alignas(64) ByteRow savings[longest_short_text + 1];
  alignas(64) ByteRow bits;
  for (std::size_t begin = 0; begin < order.size(); begin += byte_lanes) {
    const auto group = order.subspan(begin, std::min(byte_lanes, order.size() - begin));
    first.longest = second.longest = 0;
    for (const std::size_t pair : group) {
      first.longest = std::max(first.longest, pairs[pair].first.size());
      second.longest = std::max(second.longest, pairs[pair].second.size());
    }
    for (std::size_t lane = 0; lane < group.size(); ++lane) {
      first.set(lane, pairs[group[lane]].first);
      second.set(lane, pairs[group[lane]].second);
    }
    find_savings(first, second, savings);
    hn::Store(hn::Or(first.all_bits(), second.all_bits()), byte_tag, bits);
    for (std::size_t lane = 0; lane < group.size(); ++lane) {
      const int distance =
          first.sizes[lane] + second.sizes[lane] - savings[second.sizes[lane]][lane];
      distances[group[lane]] = bits[lane] > 127 ? not_seven_bit : distance;
    }
  }
}

// Each word is a column behind the one above it, whose carries it needs, so all step together. One
// that has yet to begin meets no equal symbol and no carry, which leaves it as it is.
void sweep_bits(const BitStrip& given) {
  const BitStrip strip = given;
  alignas(64) WordRow planes[32];
  slice_rows(strip.rows, strip.bits, planes);
  const std::size_t last_word = (strip.rows.size() - 1) / 64;
  const std::size_t last_bit = (strip.rows.size() - 1) % 64;
  Differences vertical[vectors_per_tile];
  Words rises[vectors_per_tile];
  Words falls[vectors_per_tile];
  Words waiting[vectors_per_tile];
  ONEGIN_UNROLL
  for (std::size_t part = 0; part < vectors_per_tile; ++part) {
    rises[part] = falls[part] = hn::Zero(word_tag);
    waiting[part] = hn::Not(hn::Zero(word_tag));
    vertical[part] = {waiting[part], falls[part]};
  }
  for (std::size_t step = 0; step < strip.columns + last_word; ++step) {
    pass_down(rises, strip.rises[step]);
    pass_down(falls, strip.falls[step]);
    if (step < lanes) pass_down(waiting, 0);
    Words unequal[vectors_per_tile];
    ONEGIN_UNROLL
    for (std::size_t part = 0; part < vectors_per_tile; ++part) unequal[part] = waiting[part];
    compare_symbols(planes, strip.bits, strip.symbols - step, unequal);
    alignas(64) WordRow across[2];
    ONEGIN_UNROLL
    for (std::size_t part = 0; part < vectors_per_tile; ++part) {
      const std::size_t word = part * vector_size;
      const Differences horizontal =
          next_column(vertical[part], {rises[part], falls[part]}, hn::Not(unequal[part]));
      rises[part] = hn::ShiftRight<63>(horizontal.rise);
      falls[part] = hn::ShiftRight<63>(horizontal.fall);
      hn::Store(horizontal.rise, word_tag, across[0] + word);
      hn::Store(horizontal.fall, word_tag, across[1] + word);
      if (strip.trace == nullptr) continue;
      hn::StoreU(vertical[part].rise, word_tag, strip.trace[step][0] + word);
      hn::StoreU(horizontal.rise, word_tag, strip.trace[step][1] + word);
    }
    if (step < last_word) continue;
    strip.rises[step - last_word] = across[0][last_word] >> last_bit & 1;
    strip.falls[step - last_word] = across[1][last_word] >> last_bit & 1;
  }
}

}  // namespace onegin::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace onegin::kernels {

HWY_EXPORT(short_distances);
HWY_EXPORT(sweep_bits);

void short_distances(const std::pair<std::string_view, std::string_view>* pairs,
                     std::span<const std::uint16_t> order, double* distances) {
  ONEGIN_DISPATCH(short_distances)(pairs, order, distances);
}

void sweep_bits(const BitStrip& strip) { ONEGIN_DISPATCH(sweep_bits)(strip); }

}  // namespace onegin::kernels
#endif
