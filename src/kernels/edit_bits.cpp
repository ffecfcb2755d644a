#include "kernels/edit_bits.hpp"

#include <algorithm>

#include "kernels/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/edit_bits.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace onegin::kernels::HWY_NAMESPACE {
namespace {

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
  // Written out because GCC compiles an implicit one for the baseline instruction set.
  HWY_INLINE Differences() {}  // NOLINT(modernize-use-equals-default)
  HWY_INLINE Differences(Words rises, Words falls) : rise(rises), fall(falls) {}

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
  const hn::RebindToSigned<Tag> signed_tag;
  hn::Vec<decltype(signed_tag)> rest[vectors_per_tile];  // With the bits yet to compare on top.
  ONEGIN_UNROLL
  for (std::size_t part = 0; part < vectors_per_tile; ++part) {
    const Words loaded = hn::LoadU(word_tag, symbols + part * vector_size);
    rest[part] = hn::BitCast(signed_tag, hn::ShiftLeftSame(loaded, 64 - static_cast<int>(bits)));
  }
  for (unsigned bit = bits; bit-- > 0;) {
    ONEGIN_UNROLL
    for (std::size_t part = 0; part < vectors_per_tile; ++part) {
      const Words plane = hn::Load(word_tag, planes[bit] + part * vector_size);
      const Words set = hn::BitCast(word_tag, hn::BroadcastSignBit(rest[part]));
      unequal[part] = hn::Or(unequal[part], hn::Xor(plane, set));
      rest[part] = hn::ShiftLeft<1>(rest[part]);
    }
  }
}

}  // namespace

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

HWY_EXPORT(sweep_bits);

void sweep_bits(const BitStrip& strip) { ONEGIN_DISPATCH(sweep_bits)(strip); }

}  // namespace onegin::kernels
#endif
