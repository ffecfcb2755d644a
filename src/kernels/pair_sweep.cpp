#include "kernels/pair_sweep.hpp"

#include <algorithm>
#include <utility>

#include "base/scratch.hpp"
#include "kernels/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/pair_sweep.cpp"
#include <hwy/foreach_target.h>

#include "kernels/arithmetic.hpp"

HWY_BEFORE_NAMESPACE();
namespace onegin::kernels::HWY_NAMESPACE {
namespace {

template <class Number>
struct LeastCost {
  using T = Number;
  using D = hn::CappedTag<T, 64 / sizeof(T)>;
  using V = hn::Vec<D>;
  static constexpr bool has_exponents = false;

  static HWY_INLINE V times(V score, V factor) { return hn::Add(score, factor); }
  static HWY_INLINE V include(V sum, V score, V factor) {
    return hn::Min(sum, times(score, factor));
  }
};

struct TotalWeight {
  using T = double;
  using D = Tag;
  using V = Vector;
  static constexpr bool has_exponents = true;

  static HWY_INLINE V times(V score, V factor) { return hn::Mul(score, factor); }
  static HWY_INLINE V include(V sum, V score, V factor) { return hn::MulAdd(score, factor, sum); }

  /// Gives three weights one exponent, which it returns, and a sum from 1 up to 2.
  static HWY_INLINE V share_exponent(V (&weights)[3], const V (&exponents)[3]) {
    const V top = hn::Max(hn::Max(exponents[0], exponents[1]), exponents[2]);
    ONEGIN_UNROLL
    for (int state = 0; state < 3; ++state) {
      weights[state] = times(weights[state], power_of_two_or_zero(hn::Sub(exponents[state], top)));
    }
    const V shift = exponent_of(hn::Add(hn::Add(weights[0], weights[1]), weights[2]));
    const V factor = shifted_power_of_two(hn::Sub(splat(exponent_shifter), shift));
    ONEGIN_UNROLL
    for (V& weight : weights) weight = times(weight, factor);
    return hn::Add(top, shift);
  }
};

/// One side's symbols as vectors load them, with valid ones beyond each end.
template <class T>
struct PaddedSide {
  using Key = hwy::MakeSigned<T>;

  PaddedSide(const PairSide& side, bool reversed)
      : keys(side.keys.size() + 2 * lanes), gaps(keys.size()) {
    copy(side.keys.data(), reversed, keys);
    if (side.gaps != nullptr) copy(side.gaps, reversed, gaps);
  }

  template <class From, class To>
  static void copy(const From* from, bool reversed, const Scratch<To>& to) {
    const std::size_t size = to.size() - 2 * lanes;
    To* inside = std::fill_n(to.data(), lanes, 0);
    std::fill_n(inside + size, lanes, 0);
    reversed ? std::reverse_copy(from, from + size, inside) : std::copy_n(from, size, inside);
  }

  /// The keys and the gaps from a place, which may lie a vector before the first.
  HWY_INLINE std::pair<const Key*, const T*> from(std::size_t place) const {
    return {&keys[lanes + place], &gaps[lanes + place]};
  }

  Scratch<Key> keys;
  Scratch<T> gaps;
};

template <class Arithmetic, bool Tabled>
class Wavefront {
 public:
  using T = typename Arithmetic::T;
  using V = typename Arithmetic::V;

  explicit Wavefront(const PairStrip& strip)
      : strip_(strip),
        rows_(strip.rows, false),
        columns_(strip.columns, true),
        plane_((strip.rows.keys.size() / lanes + 3) * lanes),
        unreached_(pack(unreached_cell(strip.arithmetic).next[0])),
        unreached_exponent_(pack(unreached_cell(strip.arithmetic).exponent)),
        recent_(3 * planes * plane_) {}

  void sweep() {
    const std::size_t rows = strip_.rows.keys.size();
    const std::size_t columns = strip_.columns.keys.size();
    // Each points at row 0 of an anti-diagonal.
    T* older = recent_.data() + lanes;
    T* old = older + planes * plane_;
    T* cells = old + planes * plane_;
    enter(older, strip_.edge[0], 0);
    enter(old, strip_.edge[1], 0);
    strip_.edge[0] = unreached_cell(strip_.arithmetic);
    const Factors factors(strip_);
    for (std::size_t step = 0; step + 1 < rows + columns; ++step) {
      const std::size_t begin = (std::max(step + 1, columns) - columns) / width * width;
      const std::size_t last = std::min(step, rows - 1);
      const std::size_t end = (last / width + 1) * width;
      enter(cells, strip_.edge[std::min(step + 2, columns)], end);
      fill(factors, older, old, cells, step, begin, end);
      if (last + 1 == rows) leave(cells + last, strip_.edge[step - last + 1]);
      if (strip_.kept != nullptr) keep(cells, step, begin, end);
      cells = std::exchange(older, std::exchange(old, cells));
    }
  }

 private:
  static constexpr typename Arithmetic::D d{};
  static constexpr hn::RebindToSigned<typename Arithmetic::D> key_tag{};
  static constexpr std::size_t width = hn::MaxLanes(d);
  static constexpr std::size_t planes = Arithmetic::has_exponents ? 4 : 3;

  static HWY_INLINE T pack(double score) {
    if constexpr (std::is_integral_v<T>) return WholeCost::pack(score);
    return static_cast<T>(score);
  }
  static HWY_INLINE double unpack(T score) {
    if constexpr (std::is_integral_v<T>) return WholeCost::unpack(score);
    return score;
  }

  /// The strip's scores, in registers.
  struct Factors {
    HWY_INLINE explicit Factors(const PairStrip& strip)
        : equal(hn::Set(d, pack(strip.equal))),
          unequal(hn::Set(d, pack(strip.unequal))),
          gap(hn::Set(d, pack(strip.gap))) {
      ONEGIN_UNROLL
      for (std::size_t move = 0; move < 9; ++move) {
        moves[move / 3][move % 3] = hn::Set(d, pack(strip.moves[move / 3][move % 3]));
      }
    }

    V equal;
    V unequal;
    V gap;
    V moves[3][3];
  };

  /// Sets the cells that border on an anti-diagonal: the one above the strip, and those from row
  /// `end`, which lie to its left.
  HWY_INLINE void enter(T* cells, const PairCell& above, std::size_t end) const {
    ONEGIN_UNROLL
    for (std::size_t plane = 0; plane < planes; ++plane, cells += plane_) {
      if (plane != 2) cells[-1] = pack(plane < 3 ? above.next[plane] : above.exponent);
      hn::StoreU(hn::Set(d, plane < 3 ? unreached_ : unreached_exponent_), d, cells + end);
    }
  }

  HWY_INLINE void leave(const T* cell, PairCell& below) const {
    below.next[0] = unpack(cell[0]);
    below.next[1] = unpack(cell[plane_]);
    if constexpr (Arithmetic::has_exponents) below.exponent = cell[3 * plane_];
  }

  /// What a vector writes past its plane is either written again or outside the strip.
  HWY_INLINE void keep(const T* cells, std::size_t step, std::size_t begin, std::size_t end) const {
    for (std::size_t plane = 0; plane < planes; ++plane, cells += plane_) {
      T* const kept = strip_.kept->template diagonal<T>(step, plane);
      for (std::size_t row = begin; row < end; row += width) {
        hn::StoreU(hn::LoadU(d, cells + row), d, kept + row);
      }
    }
  }

  HWY_INLINE void fill(const Factors& factors, const T* older, const T* old, T* cells,
                       std::size_t step, std::size_t begin, std::size_t end) const {
    const std::size_t plane = plane_;
    const auto down = rows_.from(0);
    const auto across = columns_.from(strip_.columns.keys.size() - 1 - step + begin);
    for (std::size_t row = begin; row < end; row += width) {
      const auto row_keys = hn::LoadU(key_tag, down.first + row);
      const auto column_keys = hn::LoadU(key_tag, across.first + (row - begin));
      V scores[3] = {hn::IfThenElse(hn::RebindMask(d, hn::Eq(row_keys, column_keys)), factors.equal,
                                    factors.unequal),
                     factors.gap, factors.gap};
      if constexpr (Tabled) {
        scores[0] = hn::GatherIndex(d, strip_.table, hn::Add(row_keys, column_keys));
        scores[1] = load(down.second + row);
        scores[2] = load(across.second + (row - begin));
      }
      const T* sources[3] = {older + row - 1, old + row - 1, old + row};
      ONEGIN_UNROLL
      for (std::size_t state = 0; state < 3; ++state) {
        scores[state] =
            Arithmetic::times(scores[state], hn::LoadU(d, sources[state] + state * plane));
      }
      if constexpr (Arithmetic::has_exponents) {
        const V exponents[3] = {load(sources[0] + 3 * plane), load(sources[1] + 3 * plane),
                                load(sources[2] + 3 * plane)};
        store(Arithmetic::share_exponent(scores, exponents), cells + 3 * plane + row);
      }
      ONEGIN_UNROLL
      for (std::size_t next = 0; next < 3; ++next) {
        V sum = Arithmetic::times(scores[0], factors.moves[0][next]);
        sum = Arithmetic::include(sum, scores[1], factors.moves[1][next]);
        sum = Arithmetic::include(sum, scores[2], factors.moves[2][next]);
        hn::StoreU(sum, d, cells + next * plane + row);
      }
    }
  }

  const PairStrip strip_;
  const PaddedSide<T> rows_;
  const PaddedSide<T> columns_;
  const std::size_t plane_;  ///< From one state of a cell to the next, and then to its exponent.
  const T unreached_;
  const T unreached_exponent_;
  const Scratch<T> recent_;  ///< Three anti-diagonals, used in turn.
};

template <class Arithmetic>
void sweep_with(const PairStrip& strip) {
  if (strip.table == nullptr) return Wavefront<Arithmetic, false>(strip).sweep();
  Wavefront<Arithmetic, true>(strip).sweep();
}

}  // namespace

void sweep_pairs(const PairStrip& strip) {
  if (strip.arithmetic == PairArithmetic::total) return sweep_with<TotalWeight>(strip);
  if (strip.arithmetic == PairArithmetic::best) return sweep_with<LeastCost<double>>(strip);
  Wavefront<LeastCost<std::int32_t>, false>(strip).sweep();
}

}  // namespace onegin::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace onegin::kernels {

HWY_EXPORT(sweep_pairs);

void sweep_pairs(const PairStrip& strip) { ONEGIN_DISPATCH(sweep_pairs)(strip); }

}  // namespace onegin::kernels
#endif
