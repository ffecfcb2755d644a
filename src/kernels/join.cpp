#include "kernels/join.hpp"

#include <algorithm>

#include "base/scratch.hpp"
#include "kernels/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/join.cpp"
#include <hwy/foreach_target.h>

#include "kernels/arithmetic.hpp"

HWY_BEFORE_NAMESPACE();
namespace onegin::kernels::HWY_NAMESPACE {
namespace {

/// Walks over `end` values of a step. A vector holds one state of several lanes or, where there is
/// only one lane, several states.
template <std::size_t Width>
struct StateVectors {
  static constexpr std::size_t step = Width == 1 ? vector_size : Width;

  static HWY_INLINE Vector of_lanes(const PerLane<double>& values, std::size_t lane) {
    return Width == 1 ? splat(values[0]) : load(&values[lane]);
  }
  static HWY_INLINE Vector largest(Vector all) {
    return Width == 1 ? hn::MaxOfLanes(tag, all) : all;
  }
  static HWY_INLINE Vector total(Vector all) { return Width == 1 ? hn::SumOfLanes(tag, all) : all; }

  /// With `outside` for what lies past the end.
  HWY_INLINE Vector within(Vector values, std::size_t at, double outside) const {
    return Width == 1 ? hn::IfThenElse(used(at), values, splat(outside)) : values;
  }
  HWY_INLINE void put(Vector values, double* to, std::size_t at) const {
    if constexpr (Width == 1) return hn::BlendedStore(values, used(at), tag, to + at);
    store(values, to + at);
  }
  HWY_INLINE hn::Mask<Tag> used(std::size_t at) const {
    return hn::FirstN(tag, std::min(end - at, vector_size));
  }

  std::size_t end;
};

struct ProductScale {
  Vector top;  ///< The exponent that was taken out.
  Vector total;
};

/// Writes forward * backward to `products`, on a common scale.
template <bool IsWide, class Walk>
HWY_INLINE ProductScale multiply(const Walk& states, std::size_t plane, const double* forward,
                                 const double* backward, double* products) {
  const auto exponent_at = [&](std::size_t at) HWY_ATTR {
    return hn::Add(load(forward + plane + at), load(backward + plane + at));
  };
  Vector top = splat(lowest_finite);
  if constexpr (IsWide) {
    for (std::size_t at = 0; at < states.end; at += Walk::step)
      top = hn::Max(top, states.within(exponent_at(at), at, lowest_finite));
    top = Walk::largest(top);
  }
  Vector total = splat(0);
  for (std::size_t at = 0; at < states.end; at += Walk::step) {
    Vector product = hn::Mul(load(forward + at), load(backward + at));
    if constexpr (IsWide) {
      product = hn::Mul(product, power_of_two_or_zero(hn::Sub(exponent_at(at), top)));
    }
    product = states.within(product, at, 0);
    store(product, products + at);
    total = hn::Add(total, product);
  }
  return {top, Walk::total(total)};
}

/// In place. One lane goes value by value, as the next step's loads would wait for a masked store.
template <bool IsWide, std::size_t Width>
HWY_INLINE void rescale(double* forward, std::size_t plane, Vector factor, Vector exponent) {
  for (double* at = forward; at < forward + plane; at += Width) {
    if constexpr (Width == 1) {
      *at *= hn::GetLane(factor);
      if constexpr (IsWide) at[plane] -= hn::GetLane(exponent);
    } else {
      store(hn::Mul(load(at), factor), at);
      if constexpr (IsWide) store(hn::Sub(load(at + plane), exponent), at + plane);
    }
  }
}

template <bool IsWide, std::size_t Width>
void join_as(const Join& block, double* posteriors) {
  using Walk = StateVectors<Width>;
  const Walk states{block.states * Width};
  const std::size_t plane = block.nodes * Width;
  const std::size_t stride = (IsWide ? 2 : 1) * plane;
  const std::size_t steps = block.steps;
  const PerStep<double> backwards = block.backward;
  const Scratch<> products(states.end + vector_size);
  for (std::size_t lane = 0; lane < Width; lane += vector_size) {
    const Vector rows = Walk::of_lanes(block.rows, lane);
    const Vector pairs = Walk::of_lanes(block.pairs, lane);
    const Vector weights = Walk::of_lanes(block.weights, lane);
    // A posterior below this may be an effect of the likelihood floor, so it is given as zero.
    const Vector least = hn::Mul(weights, splat(IsWide ? 0 : least_exact_weight));
    double* forward = block.forward + lane;
    double* out = posteriors + lane;
    Vector now = splat(0);
    for (std::size_t step = 0; step < steps; ++step) {
      if constexpr (Width == 1) {
        // The block before is next, and a lone leg's has long gone from the cache.
        for (std::size_t at = 0; at < stride; at += panel_size)
          __builtin_prefetch(forward + at - steps * stride);
      }
      const auto [top, total] =
          multiply<IsWide>(states, plane, forward, backwards[step] + lane, products.data());
      const Vector share = hn::IfThenElseZero(hn::Gt(total, splat(0)), hn::Div(weights, total));
      const Vector row_share = hn::IfThenElseZero(hn::Lt(now, rows), share);
      const Vector pair_share = hn::IfThenElseZero(hn::Lt(now, pairs), share);
      for (std::size_t at = 0; at < states.end; at += Walk::step) {
        const Vector posterior = hn::Mul(load(&products[at]), row_share);
        states.put(hn::IfThenZeroElse(hn::Lt(posterior, least), posterior), out, at);
      }
      if (block.wants_pairs) rescale<IsWide, Width>(forward, plane, pair_share, top);
      forward += stride;
      out += states.end;
      now = hn::Add(now, splat(1));
    }
  }
}

template <bool IsWide, std::size_t Width>
void count_listed_as(const Pairs& pairs, const Operator& lists, double* counts) {
  const TagFor<Width> d;
  using V = hn::Vec<decltype(d)>;
  constexpr std::size_t size = hn::MaxLanes(d);
  constexpr std::size_t vectors = Width / size;
  const std::size_t plane = lists.nodes * Width;
  const std::size_t stride = (IsWide ? 2 : 1) * plane;
  const std::size_t end = pairs.steps * stride;
  for (std::size_t target = 0; target < lists.nodes; ++target) {
    const double* arriving = pairs.arriving + target * Width;
    for (std::size_t entry = lists.offsets[target]; entry < lists.offsets[target + 1]; ++entry) {
      const double* leaving = pairs.leaving + lists.sources[entry] * Width;
      const V move_exponent = hn::Set(d, IsWide ? lists.exponents[entry] : 0);
      V sums[vectors];
      for (V& sum : sums) sum = hn::Zero(d);
      for (std::size_t step = 0; step < end; step += stride) {
        ONEGIN_UNROLL
        for (std::size_t part = 0; part < vectors; ++part) {
          const std::size_t at = step + part * size;
          V factor = hn::LoadU(d, arriving + at);
          if constexpr (IsWide) {
            const V exponent = hn::Add(hn::LoadU(d, arriving + plane + at), move_exponent);
            // Only a lane with no pair here, whose mantissa is zero, has a larger exponent.
            const V joint =
                hn::Min(hn::Add(exponent, hn::LoadU(d, leaving + plane + at)), hn::Set(d, 4));
            factor = hn::Mul(factor, power_of_two_or_zero(joint));
          }
          sums[part] = hn::MulAdd(hn::LoadU(d, leaving + at), factor, sums[part]);
        }
      }
      ONEGIN_UNROLL
      for (std::size_t part = 1; part < vectors; ++part) sums[0] = hn::Add(sums[0], sums[part]);
      counts[lists.entries[entry]] +=
          lists.weights[entry] * hn::GetLane(hn::SumOfLanes(d, sums[0]));
    }
  }
}

/// A matrix product with the rows of a block as its inner dimension.
template <std::size_t Width>
struct OuterProducts {
  std::size_t states;
  std::size_t steps;
  const double* leaving;   ///< [step][state][lane]
  const double* arriving;  ///< [lane][step][state]
  double* products;

  template <std::size_t Sources, std::size_t Vectors>
  HWY_INLINE void add_tile(std::size_t source, std::size_t target) const {
    const std::size_t stride = dense_count_stride(states);
    double* out = products + source * stride + target;
    Vector sums[Sources][Vectors];
    ONEGIN_UNROLL
    for (std::size_t index = 0; index < Sources * Vectors; ++index) {
      sums[index / Vectors][index % Vectors] =
          load(out + index / Vectors * stride + index % Vectors * vector_size);
    }
    const double* to = arriving + target;
    for (std::size_t lane = 0; lane < Width; ++lane) {
      const double* from = leaving + source * Width + lane;
      for (std::size_t step = 0; step < steps; ++step, from += states * Width, to += states) {
        Vector targets[Vectors];
        ONEGIN_UNROLL
        for (std::size_t part = 0; part < Vectors; ++part)
          targets[part] = load(to + part * vector_size);
        ONEGIN_UNROLL
        for (std::size_t row = 0; row < Sources; ++row) {
          const Vector weight = splat(from[row * Width]);
          ONEGIN_UNROLL
          for (std::size_t part = 0; part < Vectors; ++part) {
            sums[row][part] = hn::MulAdd(weight, targets[part], sums[row][part]);
          }
        }
      }
    }
    ONEGIN_UNROLL
    for (std::size_t index = 0; index < Sources * Vectors; ++index) {
      store(sums[index / Vectors][index % Vectors],
            out + index / Vectors * stride + index % Vectors * vector_size);
    }
  }

  /// Sources from `source` on, in groups of `Sources` and then of ever fewer.
  template <std::size_t Sources>
  void add_from(std::size_t source) const {
    for (; source + Sources <= states; source += Sources) {
      std::size_t target = 0;
      for (; target + vector_size < states; target += 2 * vector_size) {
        add_tile<Sources, 2>(source, target);
      }
      if (target < states) add_tile<Sources, 1>(source, target);
    }
    if constexpr (Sources > 1) add_from<Sources / 2>(source);
  }
};

}  // namespace

void join(const Join& block, double* posteriors) {
  const bool wide = block.arithmetic == Arithmetic::wide;
  if (block.width == 1) return (wide ? join_as<true, 1> : join_as<false, 1>)(block, posteriors);
  (wide ? join_as<true, lanes> : join_as<false, lanes>)(block, posteriors);
}

void count_listed(const Pairs& pairs, const Operator& lists, double* counts) {
  const bool wide = pairs.arithmetic == Arithmetic::wide;
  if (pairs.width == 1) {
    return (wide ? count_listed_as<true, 1> : count_listed_as<false, 1>)(pairs, lists, counts);
  }
  (wide ? count_listed_as<true, lanes> : count_listed_as<false, lanes>)(pairs, lists, counts);
}

// Vectors of targets run past the end of a row, which only spoils the padding of `products`.
void count_dense(const Pairs& pairs, std::size_t states, double* products) {
  constexpr std::size_t sources = register_count / 4;
  if (pairs.width == 1) {
    const OuterProducts<1> block{states, pairs.steps, pairs.leaving, pairs.arriving, products};
    return block.add_from<sources>(0);
  }
  const std::size_t lane_size = pairs.steps * states;
  const Scratch<> rows(lanes * lane_size);
  PerLane<double*> out;
  PerLane<std::size_t> counts;
  counts.fill(lane_size);
  for (std::size_t lane = 0; lane < lanes; ++lane) out[lane] = &rows[lane * lane_size];
  kernels::scatter(pairs.arriving, out, counts);
  const OuterProducts<lanes> block{states, pairs.steps, pairs.leaving, rows.data(), products};
  block.add_from<sources>(0);
}

}  // namespace onegin::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace onegin::kernels {

HWY_EXPORT(join);
HWY_EXPORT(count_listed);
HWY_EXPORT(count_dense);

void join(const Join& block, double* posteriors) { ONEGIN_DISPATCH(join)(block, posteriors); }

void count_listed(const Pairs& pairs, const Operator& lists, double* counts) {
  ONEGIN_DISPATCH(count_listed)(pairs, lists, counts);
}

void count_dense(const Pairs& pairs, std::size_t states, double* products) {
  ONEGIN_DISPATCH(count_dense)(pairs, states, products);
}

}  // namespace onegin::kernels
#endif
