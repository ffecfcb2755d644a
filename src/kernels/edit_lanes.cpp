#include "kernels/edit_lanes.hpp"

#include <algorithm>
#include <cstring>
#include <tuple>

#include "base/scratch.hpp"
#include "kernels/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/edit_lanes.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace onegin::kernels::HWY_NAMESPACE {
namespace {

constexpr hn::CappedTag<std::uint8_t, 64> byte_tag;
constexpr std::size_t byte_lanes = hn::MaxLanes(byte_tag);
using ByteRow = std::uint8_t[byte_lanes];

constexpr std::uint8_t text_end = 255;
constexpr std::size_t rows_at_once = 4;

/// The bytes among which a vector interleaves.
constexpr std::size_t block_size = std::min<std::size_t>(byte_lanes, 16);

/// Transposes each square that this many rows make with one of their blocks.
HWY_INLINE void transpose_blocks([[maybe_unused]] ByteRow* rows) {
#if HWY_TARGET != HWY_SCALAR
  hn::Vec<decltype(byte_tag)> square[2][block_size];
  ONEGIN_UNROLL
  for (std::size_t row = 0; row < block_size; ++row) square[0][row] = hn::Load(byte_tag, rows[row]);
  ONEGIN_UNROLL
  for (std::size_t round = 0; round < 4; ++round) {
    const auto& from = square[round % 2];
    auto& to = square[1 - round % 2];
    ONEGIN_UNROLL
    for (std::size_t row = 0; row < block_size / 2; ++row) {
      to[2 * row] = hn::InterleaveLower(byte_tag, from[row], from[row + block_size / 2]);
      to[2 * row + 1] = hn::InterleaveUpper(byte_tag, from[row], from[row + block_size / 2]);
    }
  }
  ONEGIN_UNROLL
  for (std::size_t row = 0; row < block_size; ++row) hn::Store(square[0][row], byte_tag, rows[row]);
#endif
}

/// A short text in each lane, and a position in each row. What follows a text's end is arbitrary.
struct TextLanes {
  TextLanes(std::span<const std::string_view> texts, std::size_t longest)
      : longest(longest), bytes(longest + 16) {
    const std::size_t stride = (longest / block_size + 1) * block_size;
    const Scratch<char> padded(byte_lanes * stride);
    for (std::size_t lane = 0; lane < texts.size(); ++lane) {
      char* const line = &padded[lane * stride];
      *std::copy(texts[lane].begin(), texts[lane].end(), line) = static_cast<char>(text_end);
    }
    for (std::size_t row = 0; row < stride; row += block_size) {
      ByteRow* const rows = &bytes[row];
      const char* const pieces = &padded[row];
      for (std::size_t lane = 0; lane < byte_lanes; ++lane) {
        std::memcpy(&rows[lane % block_size][lane / block_size * block_size],
                    pieces + lane * stride, block_size);
      }
      transpose_blocks(rows);
    }
  }

  std::size_t longest;
  Scratch<ByteRow> bytes;
};

/// What aligning saves over deleting and inserting everything: 2 for each equal pair, and 1 for
/// each other. A cell holds its gain over the one to its left, which is 0, 1 or 2.
class Savings {
 public:
  /// Keeps all the rows, or only the last.
  Savings(const TextLanes& first, const TextLanes& second, bool kept)
      : stride_(kept ? second.longest : 0),
        cells_(second.longest + (first.longest + rows_at_once) * stride_) {
    std::fill_n(cells_[0], second.longest * byte_lanes, 0);
    auto one = hn::Set(byte_tag, 1);
    for (std::size_t row = 0; row < first.longest; row += rows_at_once) {
      add_rows(&first.bytes[row], second, &cells_[row * stride_], one);
    }
  }

  /// From the last row: sums of its cells in runs too short to overflow a byte.
  void add_up(const TextLanes& second) const {
    auto sum = hn::Zero(byte_tag);
    for (std::size_t column = 0; column < second.longest; ++column) {
      sum =
          hn::Add(column % run == 0 ? hn::Zero(byte_tag) : sum, hn::Load(byte_tag, cells_[column]));
      hn::Store(sum, byte_tag, cells_[column]);
    }
  }

  /// After `add_up`.
  std::size_t total(std::size_t lane, std::size_t columns) const {
    std::size_t sum = 0;
    for (; columns > 0; columns = (columns - 1) / run * run) sum += cells_[columns - 1][lane];
    return sum;
  }

  /// From all the rows. Returns the distance.
  std::size_t trace(std::size_t lane, std::string_view first, std::string_view second,
                    std::string& edits) const {
    char letters[2 * longest_short_text];
    char* next = std::end(letters);
    std::size_t row = first.size();
    std::size_t column = second.size();
    std::size_t cost = 0;
    while (row > 0 && column > 0) {
      const ByteRow* cell = &cells_[row * stride_ + column - 1];
      const char unequal = (*cell)[lane] == 0 ? 'I' : ((*(cell - stride_))[lane] == 0 ? 'X' : 'D');
      const char edit = *--next = first[row - 1] == second[column - 1] ? '=' : unequal;
      row -= edit == 'I' ? 0 : 1;
      column -= edit == 'D' ? 0 : 1;
      cost += edit == '=' ? 0 : 1;
    }
    edits.append(row + column, row > 0 ? 'D' : 'I').append(next, std::end(letters) - next);
    return cost + row + column;
  }

 private:
  using Bytes = hn::Vec<decltype(byte_tag)>;
  static constexpr std::size_t run = 64;

  /// `one` is 0 in the lanes whose first text has ended, where no later row gains anything.
  HWY_INLINE void add_rows(const ByteRow* symbols, const TextLanes& second, ByteRow* above,
                           Bytes& one) const {
    Bytes letters[rows_at_once];
    Bytes gains[rows_at_once];
    Bytes down[rows_at_once];  // Of the latest cell over the one above it.
    ONEGIN_UNROLL
    for (std::size_t row = 0; row < rows_at_once; ++row) {
      letters[row] = hn::Load(byte_tag, symbols[row]);
      gains[row] = one = hn::IfThenZeroElse(hn::Eq(letters[row], hn::Set(byte_tag, text_end)), one);
      down[row] = hn::Zero(byte_tag);
    }
    const ByteRow* const others = second.bytes.data();
    for (std::size_t column = 0, end = second.longest, stride = stride_; column < end; ++column) {
      const Bytes other = hn::Load(byte_tag, others[column]);
      Bytes across = hn::Load(byte_tag, above[column]);
      ONEGIN_UNROLL
      for (std::size_t row = 0; row < rows_at_once; ++row) {
        const Bytes gain = hn::IfThenElse(hn::Eq(letters[row], other),
                                          hn::Add(gains[row], gains[row]), gains[row]);
        const Bytes diagonal = hn::Max(hn::Max(gain, across), down[row]);
        const Bytes next = hn::Sub(diagonal, down[row]);
        down[row] = hn::Sub(diagonal, across);
        across = next;
        hn::Store(across, byte_tag, above[(row + 1) * stride + column]);
      }
    }
  }

  std::size_t stride_;
  Scratch<ByteRow> cells_;
};

}  // namespace

void match_short(const std::pair<std::string_view, std::string_view>* pairs,
                 std::span<const std::uint16_t> order, double* distances, std::string* edits) {
  for (std::size_t begin = 0; begin < order.size(); begin += byte_lanes) {
    const auto group = order.subspan(begin, std::min(byte_lanes, order.size() - begin));
    std::string_view texts[2][byte_lanes];
    std::size_t rows = 0;
    std::size_t columns = 0;
    for (std::size_t lane = 0; lane < group.size(); ++lane) {
      std::tie(texts[0][lane], texts[1][lane]) = pairs[group[lane]];
      rows = std::max(rows, texts[0][lane].size());
      columns = std::max(columns, texts[1][lane].size());
    }
    const TextLanes firsts(texts[0], rows);
    const TextLanes seconds(texts[1], columns);
    const Savings savings(firsts, seconds, edits != nullptr);
    if (edits == nullptr) savings.add_up(seconds);
    for (std::size_t lane = 0; lane < group.size(); ++lane) {
      const auto& [first, second] = pairs[group[lane]];
      distances[group[lane]] = static_cast<int>(
          edits == nullptr ? first.size() + second.size() - savings.total(lane, second.size())
                           : savings.trace(lane, first, second, edits[group[lane]]));
    }
  }
}

}  // namespace onegin::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace onegin::kernels {

HWY_EXPORT(match_short);

void match_short(const std::pair<std::string_view, std::string_view>* pairs,
                 std::span<const std::uint16_t> order, double* distances, std::string* edits) {
  ONEGIN_DISPATCH(match_short)(pairs, order, distances, edits);
}

}  // namespace onegin::kernels
#endif
