#include "kernels/sweep_alone.hpp"

#include <algorithm>
#include <type_traits>
#include <utility>

#include "base/numbers.hpp"
#include "base/scratch.hpp"
#include "kernels/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/sweep_alone.cpp"
#include <hwy/foreach_target.h>

#include "kernels/arithmetic.hpp"
#include "kernels/likelihoods.hpp"

#define ONEGIN_INLINE_LAMBDA HWY_ATTR __attribute__((always_inline))

HWY_BEFORE_NAMESPACE();
namespace onegin::kernels::HWY_NAMESPACE {
namespace {

/// A vector of weights in aligned memory, whose loads can be served straight from its stores.
template <class W>
class InMemory {
 public:
  /// Diagonals reach up to the whole length beyond either end, where the values are zeros.
  static constexpr std::size_t room(std::size_t padded) { return 6 * padded; }

  HWY_INLINE InMemory(double* memory, std::size_t padded)
      : plane_(room(padded) / 2), values_(memory + padded) {
    std::fill_n(memory, room(padded), 0.0);
  }

  HWY_INLINE W get(std::size_t at) const { return W::load(values_ + at, plane_); }
  HWY_INLINE void put(W weights, std::size_t at) { weights.store(values_ + at, plane_); }
  HWY_INLINE Vector broadcast(std::size_t state) const { return splat(values_[state]); }
  HWY_INLINE W shifted(std::size_t at, std::ptrdiff_t shift) const {
    return W::load(values_ + at + shift, plane_);
  }

 private:
  std::size_t plane_;
  double* values_;
};

/// The same in registers, which halves the time from step to step.
template <class W, std::size_t Vectors>
class InRegisters {
 public:
  static constexpr std::size_t room(std::size_t /*padded*/) { return 0; }

  HWY_INLINE InRegisters(double* /*memory*/, std::size_t /*padded*/)
      : InRegisters(std::make_index_sequence<Vectors>()) {}

  HWY_INLINE W get(std::size_t at) const { return weights_[at / vector_size]; }
  HWY_INLINE void put(W weights, std::size_t at) { weights_[at / vector_size] = weights; }

  // The rest is for one register only.
  HWY_INLINE Vector broadcast(std::size_t state) const {
    return hn::TableLookupLanes(weights_[0].value,
                                hn::IndicesFromVec(tag, hn::Set(indices, state)));
  }
  /// What wraps around meets a weight of zero.
  HWY_INLINE W shifted(std::size_t /*at*/, std::ptrdiff_t shift) const {
    const auto sources = hn::Add(hn::Iota(indices, 0), hn::Set(indices, shift));
    const auto order = hn::IndicesFromVec(tag, hn::And(sources, hn::Set(indices, vector_size - 1)));
    return {hn::TableLookupLanes(weights_[0].value, order),
            hn::TableLookupLanes(weights_[0].exponent, order)};
  }

 private:
  static constexpr hn::RebindToSigned<Tag> indices{};

  template <std::size_t... Part>
  HWY_INLINE explicit InRegisters(std::index_sequence<Part...> /*vectors*/)
      : weights_{(static_cast<void>(Part), W{splat(0), splat(0)})...} {}

  W weights_[Vectors];
};

/// Each step waits for the one before, so what counts here is latency. `Vectors` hold the states,
/// if they are few enough to unroll, and otherwise it is 0.
template <class Follower, std::size_t Vectors>
class LoneSweeper {
  using Sum = typename Follower::Sum;
  using W = typename Follower::W;
  using Predicted = std::conditional_t<Vectors == 0, InMemory<W>, InRegisters<W, Vectors>>;
  using Filtered = std::conditional_t<Vectors == 1, InRegisters<W, 1>, InMemory<W>>;
  static constexpr Arithmetic arithmetic = Follower::arithmetic;
  static constexpr std::size_t steps_ahead = 24;

 public:
  static HWY_NOINLINE void run(const Operator& move, const Steps& steps, double* predicted,
                               Totals& totals) {
    const std::size_t padded = round_up(move.states, panel_size);
    const Scratch<> memory(Predicted::room(padded) + Filtered::room(padded));
    LoneSweeper sweeper(move, memory.data());
    sweeper.take(predicted);
    sweeper.run_steps(steps);
    sweeper.give(sweeper.predicted_, predicted);
    sweeper.add_to(totals);
  }

  static HWY_INLINE RowTotal run_row(const Operator& move, const double* logs, double* predicted,
                                     double* probabilities) {
    double offset = lowest_finite;
    const Vector own = states_of_lane(logs, move.states, offset);
    HWY_ALIGN double emissions[vector_size];
    store(floored_likelihood(own, splat(offset)), emissions);
    LoneSweeper sweeper(move, nullptr);
    sweeper.take(predicted);
    sweeper.emit(emissions, &offset);
    sweeper.move_on();
    const Vector filtered = sweeper.filtered_.get(0).value;
    const Vector total = hn::SumOfLanes(tag, filtered);
    const Vector least = splat(least_exact_weight);
    if (!hn::AllTrue(tag, hn::Ge(hn::Min(sweeper.follower_.lowest, total), least))) return {};
    sweeper.give(sweeper.predicted_, predicted);
    const Vector shares = hn::Div(filtered, total);
    hn::BlendedStore(hn::IfThenZeroElse(hn::Lt(shares, least), shares), sweeper.used_, tag,
                     probabilities);
    return {hn::GetLane(total), offset + hn::GetLane(sweeper.follower_.scale) * std::numbers::ln2};
  }

 private:
  HWY_INLINE LoneSweeper(const Operator& move, double* memory)
      : states_(move.states),
        padded_(round_up(states_, panel_size)),
        weights_(move.weights.data()),
        exponents_(move.exponents.data()),
        shifts_(move.shifts),
        used_(hn::FirstN(tag, (states_ - 1) % vector_size + 1)),
        predicted_(memory, padded_),
        filtered_(memory + Predicted::room(padded_), padded_) {}

  /// The first state of the last vector, which may be partly filled.
  HWY_INLINE std::size_t last() const {
    return (Vectors > 0 ? Vectors - 1 : (states_ - 1) / vector_size) * vector_size;
  }

  /// Calls `visit` with the first state of each vector.
  template <class Visit>
  HWY_INLINE void for_each_vector(Visit visit) const {
    if constexpr (Vectors == 0) {
      for (std::size_t at = 0; at <= last(); at += vector_size) visit(at);
    } else {
      ONEGIN_UNROLL
      for (std::size_t part = 0; part < Vectors; ++part) visit(part * vector_size);
    }
  }

  /// Reads one vector of a caller's array, with the weight zero beyond the states.
  HWY_INLINE W read(const double* from, std::size_t at) const {
    const W all = W::load(from + at, states_);
    if (at < last()) return all;
    return {hn::IfThenElse(used_, all.value, splat(arithmetic == Arithmetic::best ? -infinity : 0)),
            hn::IfThenElse(used_, all.exponent, splat(-infinity))};
  }

  HWY_INLINE void take(const double* from) {
    for_each_vector([&](std::size_t at) ONEGIN_INLINE_LAMBDA { predict(read(from, at), at); });
  }

  static HWY_INLINE W normalised(W weights) {
    if constexpr (arithmetic == Arithmetic::wide) return Follower::normalised(weights);
    return weights;
  }

  /// Wide mantissas and exponents do not wait for each other in the steps between two calls. A
  /// step moves a mantissa by less than 2^18, so they stay far within range.
  HWY_INLINE void normalise_now_and_then(std::size_t step) {
    constexpr std::size_t interval = 16;
    if (arithmetic != Arithmetic::wide || step % interval != interval - 1) return;
    for_each_vector([&](std::size_t at) ONEGIN_INLINE_LAMBDA {
      predicted_.put(normalised(predicted_.get(at)), at);
    });
  }

  template <class Storage>
  HWY_INLINE void give(const Storage& from, double* to) const {
    for_each_vector([&](std::size_t at) ONEGIN_INLINE_LAMBDA {
      const W weights = normalised(from.get(at));
      if (at < last()) return weights.store(to + at, states_);
      hn::BlendedStore(weights.value, used_, tag, to + at);
      if constexpr (arithmetic == Arithmetic::wide) {
        hn::BlendedStore(weights.exponent, used_, tag, to + states_ + at);
      }
    });
  }

  /// The emissions that a backward pass was left have long gone from the cache, and the processor
  /// does not foresee a walk downwards.
  HWY_INLINE void prefetch(const double* emissions) const {
    for (std::size_t at = 0; at < planes(arithmetic) * states_; at += panel_size)
      __builtin_prefetch(emissions + at);
  }

  HWY_INLINE void run_steps(const Steps steps) {
    for (std::size_t step = 0; step < steps.count; ++step) {
      if (steps.predicted.first != nullptr) give(predicted_, steps.predicted[step]);
      if (steps.emissions.stride < 0) prefetch(steps.emissions[step + steps_ahead]);
      emit(steps.emissions[step], steps.offsets[step]);
      if (steps.filtered.stride != 0) give(filtered_, steps.filtered[step]);
      pointers_ = steps.pointers[step];
      move_on();
      normalise_now_and_then(step);
    }
    if (steps.filtered.stride == 0) give(filtered_, steps.filtered[0]);
  }

  HWY_INLINE void move_on() {
    if constexpr (arithmetic != Arithmetic::wide) {
      if (shifts_.empty()) return move_panels<(Vectors > 0 ? Vectors : register_count / 4)>(0);
    }
    constexpr std::size_t count = std::max<std::size_t>(Vectors, 1);
    for (std::size_t first = 0; first <= last(); first += count * vector_size)
      move_diagonals(first, std::make_index_sequence<count>());
  }

  HWY_INLINE void emit(const double* emissions, const double* offsets) {
    Vector offset = splat(lowest_finite);
    if constexpr (arithmetic == Arithmetic::best) {
      for_each_vector([&](std::size_t at) ONEGIN_INLINE_LAMBDA {
        offset = hn::Max(offset, read(emissions, at).value);
      });
      offset = hn::MaxOfLanes(tag, offset);
    } else {
      offset = splat(*offsets);
    }
    // A predicted branch keeps the search for the largest weight off the critical path.
    if (HWY_UNLIKELY(follower_.has_drifted())) {
      follower_.top = hn::MaxOfLanes(tag, follower_.top);
      follower_.begin(offset);
    } else {
      follower_.begin_unscaled(offset);
    }
    for_each_vector([&](std::size_t at) ONEGIN_INLINE_LAMBDA {
      filtered_.put(follower_.emit(predicted_.get(at), read(emissions, at)), at);
    });
  }

  HWY_INLINE void predict(W weights, std::size_t at) {
    predicted_.put(weights, at);
    follower_.observe(weights);
  }

  HWY_INLINE void finish(const Sum& sum, std::size_t at) {
    if constexpr (arithmetic == Arithmetic::wide) {
      predict({sum.value, sum.exponent}, at);
    } else {
      predict(sum.result(), at);
    }
    if (pointers_ != nullptr) sum.store_source(pointers_ + at);
  }

  /// Targets from `first` on, in groups of `Count` vectors and then of ever fewer.
  template <std::size_t Count>
  HWY_INLINE void move_panels(std::size_t first) {
    // Few sums would each wait for their own additions, so they are split by source.
    constexpr bool split = arithmetic == Arithmetic::scaled && Count <= 4;
    constexpr std::size_t ways = split ? std::min<std::size_t>(vector_size, Count <= 2 ? 4 : 2) : 1;
    for (; first + (Count - 1) * vector_size <= last(); first += Count * vector_size)
      move_panel<Count, ways>(first, std::make_index_sequence<ways * Count>());
    if constexpr (Vectors == 0 && Count > 1) move_panels<(Count > 5 ? 5 : Count - 1)>(first);
  }

  // The sums are listed one by one here and below: a loop that sets them would keep them in memory.
  template <std::size_t Count, std::size_t Ways, std::size_t... Index>
  HWY_INLINE void move_panel(std::size_t first, std::index_sequence<Index...> /*sums*/) {
    Sum sums[] = {(static_cast<void>(Index), Sum())...};
    const double* weights[] = {
        weights_ + panel_index(states_, Index / Count, first + Index % Count * vector_size)...};
    Sources<Tag> sources = all_from(tag, 0);
    // Up to three sources beyond the states are read, whose filtered weights are zero.
    for (std::size_t base = 0; base < states_; base += Ways) {
      (sums[Index].add(filtered_.broadcast(base + Index / Count),
                       load(weights[Index] + base * panel_size), sources),
       ...);
      sources = hn::Add(sources, all_from(tag, Ways));
    }
    ONEGIN_UNROLL
    for (std::size_t part = 0; part < Count; ++part) {
      ONEGIN_UNROLL
      for (std::size_t way = Ways - 1; way > 0; --way) {
        Vector& total = sums[(way & (way - 1)) * Count + part].value;
        total = hn::Add(total, sums[way * Count + part].value);
      }
      finish(sums[part], first + part * vector_size);
    }
  }

  HWY_INLINE Vector term_exponent(std::size_t diagonal, std::size_t at) const {
    return hn::Add(filtered_.shifted(at, shifts_[diagonal]).exponent,
                   load(exponents_ + diagonal * padded_ + at));
  }

  HWY_INLINE void add_term(Sum& sum, std::size_t diagonal, std::size_t at) const {
    const Vector filtered = filtered_.shifted(at, shifts_[diagonal]).value;
    const Vector weight = load(weights_ + diagonal * padded_ + at);
    if constexpr (arithmetic == Arithmetic::wide) {
      sum.add(filtered, weight, term_exponent(diagonal, at));
    } else {
      sum.add(filtered, weight, hn::Iota(hn::RebindToUnsigned<Tag>(), at + shifts_[diagonal]));
    }
  }

  template <std::size_t... Part>
  HWY_INLINE void move_diagonals(std::size_t first, std::index_sequence<Part...> /*sums*/) {
    Sum sums[] = {(static_cast<void>(Part), Sum())...};
    if constexpr (arithmetic == Arithmetic::wide) {
      for (std::size_t diagonal = 0; diagonal < shifts_.size(); ++diagonal)
        (sums[Part].include(term_exponent(diagonal, first + Part * vector_size)), ...);
    }
    for (std::size_t diagonal = 0; diagonal < shifts_.size(); ++diagonal)
      (add_term(sums[Part], diagonal, first + Part * vector_size), ...);
    (finish(sums[Part], first + Part * vector_size), ...);
  }

  HWY_INLINE void add_to(Totals& totals) const {
    totals.scale[0] += hn::GetLane(follower_.scale);
    totals.offset[0] += hn::GetLane(follower_.offset);
    if constexpr (arithmetic == Arithmetic::scaled) {
      totals.lowest[0] =
          std::min(totals.lowest[0], hn::GetLane(hn::MinOfLanes(tag, follower_.lowest)));
    }
  }

  std::size_t states_;
  std::size_t padded_;
  const double* weights_;
  const double* exponents_;
  std::span<const std::ptrdiff_t> shifts_;
  std::uint16_t* pointers_ = nullptr;
  hn::Mask<Tag> used_;
  Predicted predicted_;
  Filtered filtered_;
  Follower follower_;
};

template <class Follower, std::size_t Vectors = (vector_size > 1 ? 5 : 1)>
auto lone_sweeper(std::size_t states) {
  if constexpr (Vectors > 0) {
    if (divide_up(states, vector_size) != Vectors)
      return lone_sweeper<Follower, Vectors - 1>(states);
  }
  return LoneSweeper<Follower, Vectors>::run;
}

}  // namespace

void sweep_alone(Arithmetic arithmetic, const Operator& move, const Steps& steps, double* predicted,
                 Totals& totals) {
  const auto run = arithmetic == Arithmetic::scaled ? lone_sweeper<Scaled<Tag>>(move.states)
                   : arithmetic == Arithmetic::best ? lone_sweeper<Best<Tag>>(move.states)
                                                    : lone_sweeper<Wide<Tag>>(move.states);
  run(move, steps, predicted, totals);
}

RowTotal sweep_row(const Operator& move, const double* logs, double* predicted,
                   double* probabilities) {
  if (move.states > vector_size || move.layout == Layout::lists) return {};
  return LoneSweeper<Scaled<Tag>, 1>::run_row(move, logs, predicted, probabilities);
}

}  // namespace onegin::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace onegin::kernels {

HWY_EXPORT(sweep_alone);
HWY_EXPORT(sweep_row);

RowTotal sweep_row(const Operator& move, const double* logs, double* predicted,
                   double* probabilities) {
  return ONEGIN_DISPATCH(sweep_row)(move, logs, predicted, probabilities);
}

void sweep_alone(Arithmetic arithmetic, const Operator& move, const Steps& steps, double* predicted,
                 Totals& totals) {
  ONEGIN_DISPATCH(sweep_alone)(arithmetic, move, steps, predicted, totals);
}

}  // namespace onegin::kernels
#endif
