#include "kernels/join.hpp"

#include "base/scratch.hpp"
#include "kernels/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/join.cpp"
#include <hwy/foreach_target.h>

#include "kernels/arithmetic.hpp"

HWY_BEFORE_NAMESPACE();
namespace onegin::kernels::HWY_NAMESPACE {
namespace {

/// Writes forward * backward to `products`, on a common scale, and returns their sum.
template <bool IsWide, std::size_t Width, class D>
HWY_INLINE hn::Vec<D> multiply(D d, std::size_t emitting, std::size_t plane, double* forward,
                               const double* backward, double* products) {
  auto top = hn::Set(d, lowest_finite);
  if constexpr (IsWide) {
    for (std::size_t at = plane; at < plane + emitting; at += Width) {
      top = hn::Max(top, hn::Add(hn::LoadU(d, forward + at), hn::LoadU(d, backward + at)));
    }
  }
  auto total = hn::Zero(d);
  for (std::size_t at = 0; at < emitting; at += Width) {
    auto product = hn::Mul(hn::LoadU(d, forward + at), hn::LoadU(d, backward + at));
    if constexpr (IsWide) {
      const auto joint =
          hn::Add(hn::LoadU(d, forward + plane + at), hn::LoadU(d, backward + plane + at));
      product = hn::Mul(product, power_of_two_or_zero(hn::Sub(joint, top)));
    }
    hn::StoreU(product, d, products + at);
    total = hn::Add(total, product);
  }
  for (std::size_t at = plane; IsWide && at < 2 * plane; at += Width) {
    hn::StoreU(hn::Sub(hn::LoadU(d, forward + at), top), d, forward + at);
  }
  return total;
}

template <bool IsWide, std::size_t Width>
void join_as(const Join& block, double* posteriors) {
  const TagFor<Width> d;
  const std::size_t emitting = block.states * Width;
  const std::size_t plane = block.nodes * Width;
  const std::size_t paired = block.wants_pairs ? plane : 0;
  const std::size_t steps = block.steps;
  const PerStep<double> backward = block.backward;
  for (std::size_t lane = 0; lane < Width; lane += hn::MaxLanes(d)) {
    const auto rows = hn::LoadU(d, &block.rows[lane]);
    const auto pairs = hn::LoadU(d, &block.pairs[lane]);
    const auto weights = hn::LoadU(d, &block.weights[lane]);
    // A posterior below this may be an effect of the likelihood floor, so it is given as zero.
    const auto least = hn::Mul(weights, hn::Set(d, IsWide ? 0 : least_exact_weight));
    double* forward = block.forward + lane;
    double* out = posteriors + lane;
    auto now = hn::Zero(d);
    for (std::size_t step = 0; step < steps; ++step) {
      const auto total =
          multiply<IsWide, Width>(d, emitting, plane, forward, backward[step] + lane, out);
      const auto share = hn::IfThenElseZero(hn::Gt(total, hn::Zero(d)), hn::Div(weights, total));
      const auto row_share = hn::IfThenElseZero(hn::Lt(now, rows), share);
      const auto pair_share = hn::IfThenElseZero(hn::Lt(now, pairs), share);
      for (std::size_t at = 0; at < emitting; at += Width) {
        const auto posterior = hn::Mul(hn::LoadU(d, out + at), row_share);
        hn::StoreU(hn::IfThenZeroElse(hn::Lt(posterior, least), posterior), d, out + at);
      }
      for (std::size_t at = 0; at < paired; at += Width) {
        hn::StoreU(hn::Mul(hn::LoadU(d, forward + at), pair_share), d, forward + at);
      }
      forward += (IsWide ? 2 : 1) * plane;
      out += emitting;
      now = hn::Add(now, hn::Set(d, 1));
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
