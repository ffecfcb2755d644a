#include "kernels/butterflies.hpp"

#include <algorithm>

#include "base/scratch.hpp"
#include "kernels/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/butterflies.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace onegin::kernels::HWY_NAMESPACE {
namespace butterflies {

constexpr std::size_t group = Butterflies::group;

/// Writes the cost of each pattern, [pattern][butterfly of the group].
HWY_INLINE void price_patterns(std::span<const double> signs, std::span<const double> values,
                               double* prices) {
  for (const double* sign = signs.data(); sign != signs.data() + signs.size(); prices += group) {
    Vector total[group / vector_size];
    ONEGIN_UNROLL
    for (Vector& part : total) part = splat(0);
    for (const double value : values) {
      ONEGIN_UNROLL
      for (Vector& part : total) {
        const Vector against = hn::Mul(splat(value), load(sign));
        part = hn::Add(part, hn::IfThenElseZero(hn::Gt(against, splat(0)), against));
        sign += vector_size;
      }
    }
    ONEGIN_UNROLL
    for (std::size_t part = 0; part < group / vector_size; ++part)
      store(total[part], prices + part * vector_size);
  }
}

HWY_INLINE void load_even_and_odd(const double* from, Vector& even, Vector& odd) {
#if HWY_TARGET == HWY_SCALAR
  even = load(from);
  odd = load(from + 1);
#else
  even = hn::ConcatEven(tag, load(from + vector_size), load(from));
  odd = hn::ConcatOdd(tag, load(from + vector_size), load(from));
#endif
}

/// Stores the lesser, and returns a bit for each lane in which that is `odd`.
HWY_INLINE unsigned keep_cheaper(Vector even, Vector odd, double* to) {
  std::uint8_t bits[8];
  hn::StoreMaskBits(tag, hn::Lt(odd, even), bits);
  store(hn::Min(even, odd), to);
  return bits[0];
}

HWY_INLINE void advance(const std::uint32_t* edges, std::size_t half, const double* prices,
                        const double* from, double* to, std::uint8_t* decisions) {
  for (std::size_t first = 0; first < half; first += group, edges += 4) {
    const double* price[4];
    ONEGIN_UNROLL
    for (std::size_t edge = 0; edge < 4; ++edge) price[edge] = prices + edges[edge] * group;
    unsigned lower = 0;
    unsigned upper = 0;
    ONEGIN_UNROLL
    for (std::size_t lane = 0; lane < group; lane += vector_size) {
      Vector even;
      Vector odd;
      load_even_and_odd(from + 2 * (first + lane), even, odd);
      lower |= keep_cheaper(hn::Add(even, load(price[0] + lane)),
                            hn::Add(odd, load(price[1] + lane)), to + first + lane)
               << lane;
      upper |= keep_cheaper(hn::Add(even, load(price[2] + lane)),
                            hn::Add(odd, load(price[3] + lane)), to + half + first + lane)
               << lane;
    }
    decisions[first / group] = static_cast<std::uint8_t>(lower);
    decisions[(half + first) / group] = static_cast<std::uint8_t>(upper);
  }
}

/// Costs that stay small keep their digits, however long the stream.
HWY_INLINE void subtract_least(double* costs, std::size_t states) {
  Vector least = splat(infinity);
  for (std::size_t at = 0; at < states; at += vector_size) least = hn::Min(least, load(costs + at));
  least = hn::MinOfLanes(tag, least);
  for (std::size_t at = 0; at < states; at += vector_size)
    store(hn::Sub(load(costs + at), least), costs + at);
}

}  // namespace butterflies

void add_compare_select(const Butterflies& trellis, std::span<const double> values, double* costs,
                        std::uint8_t* decisions) {
  constexpr std::size_t steps_between_subtractions = 32;
  const std::size_t states = trellis.states;
  const std::size_t outputs = trellis.outputs;
  const std::span<const double> signs = trellis.signs;
  const std::uint32_t* edges = trellis.edges.data();
  const Scratch<> room(2 * states + signs.size() / outputs);
  double* from = room.data();
  double* to = from + states;
  double* prices = to + states;
  std::copy_n(costs, states, from);
  for (std::size_t step = 0; step < values.size() / outputs; ++step) {
    if (step % steps_between_subtractions == 0) butterflies::subtract_least(from, states);
    butterflies::price_patterns(signs, values.subspan(step * outputs, outputs), prices);
    butterflies::advance(edges, states / 2, prices, from, to, decisions + step * (states / 8));
    std::swap(from, to);
  }
  std::copy_n(from, states, costs);
}

}  // namespace onegin::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace onegin::kernels {

HWY_EXPORT(add_compare_select);

void add_compare_select(const Butterflies& trellis, std::span<const double> values, double* costs,
                        std::uint8_t* decisions) {
  ONEGIN_DISPATCH(add_compare_select)(trellis, values, costs, decisions);
}

}  // namespace onegin::kernels
#endif
