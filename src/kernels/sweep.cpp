#include "kernels/sweep.hpp"

#include <algorithm>

#include "kernels/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/sweep.cpp"
#include <hwy/foreach_target.h>

#include "kernels/arithmetic.hpp"

HWY_BEFORE_NAMESPACE();
namespace onegin::kernels::HWY_NAMESPACE {
namespace {

/// Runs the recursions of up to two vectors of lanes, which is enough to hide the latency of each.
/// `FixedStates` is the number of states if that is small enough to unroll, and otherwise 0.
template <template <class> class Numbers, std::size_t Width, std::size_t FixedStates>
class Sweeper {
  using D = TagFor<Width>;
  using V = hn::Vec<D>;
  using Follower = Numbers<D>;
  static constexpr D d{};
  static constexpr Arithmetic arithmetic = Follower::arithmetic;
  static constexpr std::size_t size = hn::MaxLanes(d);
  static constexpr std::size_t vectors = Width == 1 ? 1 : 2;
  /// Half the registers hold sums; the rest feed them.
  static constexpr std::size_t most_sums =
      register_count / (arithmetic == Arithmetic::best ? 4 : 2);

 public:
  static HWY_NOINLINE void run(const Operator& move, const Steps& steps, double* predicted,
                               Totals& totals) {
    for (std::size_t lane = 0; lane < Width; lane += vectors * size) {
      Sweeper sweeper(move, predicted + lane);
      sweeper.run_lanes(steps, lane);
      sweeper.add_to(totals, lane);
    }
  }

 private:
  HWY_INLINE Sweeper(const Operator& move, double* predicted)
      : states_(move.states),
        nodes_(move.nodes),
        silent_falling_(move.silent_falling),
        dense_(move.dense),
        weights_(move.weights.data()),
        exponents_(move.exponents.data()),
        offsets_(move.offsets.data()),
        sources_(move.sources.data()),
        predicted_(predicted) {}

  HWY_INLINE std::size_t states() const { return FixedStates == 0 ? states_ : FixedStates; }
  HWY_INLINE std::size_t plane() const { return (FixedStates == 0 ? nodes_ : FixedStates) * Width; }

  HWY_INLINE void run_lanes(const Steps steps, std::size_t lane) {
    const double* observed = predicted_ + (planes(arithmetic) - 1) * plane();
    for (std::size_t at = 0; at < states() * Width; at += Width) {
      ONEGIN_UNROLL
      for (std::size_t part = 0; part < vectors; ++part) {
        followers_[part].observe(hn::LoadU(d, observed + at + part * size));
      }
    }
    for (std::size_t step = 0; step < steps.count; ++step) {
      if (steps.predicted.first != nullptr) keep_predicted(steps.predicted[step] + lane);
      filtered_ = steps.filtered[step] + lane;
      pointers_ = steps.pointers.first == nullptr ? nullptr : steps.pointers[step] + lane;
      emit(steps.emissions[step] + lane, steps.offsets[step] + lane);
      if constexpr (FixedStates == 0) {
        move_apart();
      } else {
        move_dense<std::min(most_sums / vectors, panel_size)>(0);
      }
    }
  }

  HWY_INLINE void add_to(Totals& totals, std::size_t lane) const {
    ONEGIN_UNROLL
    for (const Follower& follower : followers_) {
      hn::StoreU(hn::Add(hn::LoadU(d, &totals.scale[lane]), follower.scale), d,
                 &totals.scale[lane]);
      hn::StoreU(hn::Add(hn::LoadU(d, &totals.offset[lane]), follower.offset), d,
                 &totals.offset[lane]);
      if constexpr (arithmetic == Arithmetic::scaled) {
        hn::StoreU(hn::Min(hn::LoadU(d, &totals.lowest[lane]), follower.lowest), d,
                   &totals.lowest[lane]);
      }
      lane += size;
    }
  }

  HWY_INLINE void keep_predicted(double* to) const {
    for (std::size_t first = 0; first < planes(arithmetic) * plane(); first += plane()) {
      for (std::size_t at = first; at < first + states() * Width; at += Width) {
        ONEGIN_UNROLL
        for (std::size_t part = 0; part < vectors; ++part) {
          hn::StoreU(hn::LoadU(d, predicted_ + at + part * size), d, to + at + part * size);
        }
      }
    }
  }

  HWY_INLINE void emit(const double* emissions, const double* offsets) {
    ONEGIN_UNROLL
    for (std::size_t part = 0; part < vectors; ++part) {
      followers_[part].template begin<Width>(states(), emissions + part * size,
                                             offsets + part * size);
    }
    const std::size_t count = states();
    ONEGIN_UNROLL_FEW
    for (std::size_t state = 0; state < count; ++state) {
      ONEGIN_UNROLL
      for (std::size_t part = 0; part < vectors; ++part) {
        const std::size_t at = state * Width + part * size;
        followers_[part].emit(predicted_ + at, emissions + at, filtered_ + at,
                              {plane(), count * Width});
      }
    }
  }

  /// Not inlined, and on a copy: only then does the compiler keep the sums in registers.
  HWY_NOINLINE void move_apart() {
    Sweeper local = *this;
    local.move();
    ONEGIN_UNROLL
    for (std::size_t part = 0; part < vectors; ++part) {
      followers_[part].top = local.followers_[part].top;
      if constexpr (arithmetic == Arithmetic::scaled) {
        followers_[part].lowest = local.followers_[part].lowest;
      }
    }
  }

  HWY_INLINE void move() {
    if constexpr (arithmetic != Arithmetic::wide) {
      if (dense_ && Width == 1) return move_across_states<std::min<std::size_t>(most_sums, 8)>(0);
      if (dense_) return move_dense<std::min(most_sums / vectors, panel_size)>(0);
    }
    for (std::size_t node = states(); node < nodes_; ++node) {
      move_listed<true>(silent_falling_ ? nodes_ - 1 - (node - states()) : node);
    }
    for (std::size_t state = 0; state < states(); ++state) move_listed<false>(state);
  }

  template <bool Silent, class Sum>
  HWY_INLINE void finish(const Sum (&sums)[vectors], std::size_t target) {
    ONEGIN_UNROLL
    for (std::size_t part = 0; part < vectors; ++part) {
      const std::size_t at = target * Width + part * size;
      if (pointers_ != nullptr) sums[part].store_source(pointers_ + at);
      if constexpr (Silent) {
        hn::StoreU(sums[part].passed_on(), d, filtered_ + at);
      } else {
        hn::StoreU(sums[part].value, d, predicted_ + at);
        followers_[part].observe(sums[part].value);
      }
    }
  }

  /// Targets from `first` on, in groups of `Targets` and then of ever fewer.
  template <std::size_t Targets>
  HWY_INLINE void move_dense(std::size_t first) {
    const std::size_t count = states();
    for (; first + Targets <= count; first += Targets) {
      const double* weights =
          weights_ + first / panel_size * panel_size * states() + first % panel_size;
      typename Follower::Sum sums[Targets][vectors];
      ONEGIN_UNROLL_FEW
      for (std::size_t source = 0; source < count; ++source, weights += panel_size) {
        V filtered[vectors];
        ONEGIN_UNROLL
        for (std::size_t part = 0; part < vectors; ++part) {
          filtered[part] = hn::LoadU(d, filtered_ + source * Width + part * size);
        }
        ONEGIN_UNROLL
        for (std::size_t target = 0; target < Targets; ++target) {
          const V weight = hn::Set(d, weights[target]);
          ONEGIN_UNROLL
          for (std::size_t part = 0; part < vectors; ++part) {
            sums[target][part].add(filtered[part], weight, source);
          }
        }
      }
      ONEGIN_UNROLL
      for (std::size_t target = 0; target < Targets; ++target)
        finish<false>(sums[target], first + target);
    }
    if constexpr (Targets > 1) move_dense<Targets / 2>(first);
  }

  /// A lone recursion fills its vectors with targets instead, `Count` vectors at a time.
  template <std::size_t Count>
  HWY_INLINE void move_across_states(std::size_t first) {
    for (; first + (Count - 1) * vector_size < states(); first += Count * vector_size) {
      const double* weights[Count];
      ONEGIN_UNROLL
      for (std::size_t part = 0; part < Count; ++part) {
        const std::size_t target = first + part * vector_size;
        weights[part] =
            weights_ + target / panel_size * panel_size * states() + target % panel_size;
      }
      typename Numbers<Tag>::Sum sums[Count];
      for (std::size_t source = 0; source < states(); ++source) {
        const Vector filtered = splat(filtered_[source]);
        ONEGIN_UNROLL
        for (std::size_t part = 0; part < Count; ++part) {
          sums[part].add(filtered, load(weights[part] + source * panel_size), source);
        }
      }
      Numbers<Tag> across;
      ONEGIN_UNROLL
      for (std::size_t part = 0; part < Count; ++part) {
        store(sums[part].value, predicted_ + first + part * vector_size);
        if (pointers_ != nullptr) sums[part].store_source(pointers_ + first + part * vector_size);
        across.observe(sums[part].value);
      }
      followers_[0].observe(hn::Set(d, hn::GetLane(hn::MaxOfLanes(tag, across.top))));
      if constexpr (arithmetic == Arithmetic::scaled) {
        const V lowest = hn::Set(d, hn::GetLane(hn::MinOfLanes(tag, across.lowest)));
        followers_[0].lowest = hn::Min(followers_[0].lowest, lowest);
      }
    }
    if constexpr (Count > 1) move_across_states<Count / 2>(first);
  }

  template <bool Silent>
  HWY_INLINE void move_listed(std::size_t target) {
    if constexpr (arithmetic == Arithmetic::wide) {
      move_wide<Silent>(target);
    } else {
      typename Follower::Sum sums[vectors];
      for (std::size_t entry = offsets_[target], end = offsets_[target + 1]; entry < end; ++entry) {
        const std::size_t source = sources_[entry];
        ONEGIN_UNROLL
        for (std::size_t part = 0; part < vectors; ++part) {
          sums[part].add(hn::LoadU(d, filtered_ + source * Width + part * size),
                         hn::Set(d, weights_[entry]), source);
        }
      }
      finish<Silent>(sums, target);
    }
  }

  template <bool Silent>
  HWY_INLINE void move_wide(std::size_t target) {
    const std::size_t begin = offsets_[target];
    const std::size_t end = offsets_[target + 1];
    V top[vectors];
    V sum[vectors];
    ONEGIN_UNROLL
    for (std::size_t part = 0; part < vectors; ++part) {
      top[part] = hn::Set(d, lowest_finite);
      sum[part] = hn::Zero(d);
    }
    for (std::size_t entry = begin; entry < end; ++entry) {
      ONEGIN_UNROLL
      for (std::size_t part = 0; part < vectors; ++part) {
        top[part] = hn::Max(top[part], term_exponent(entry, part));
      }
    }
    for (std::size_t entry = begin; entry < end; ++entry) {
      const double* mantissas = filtered_ + sources_[entry] * Width;
      ONEGIN_UNROLL
      for (std::size_t part = 0; part < vectors; ++part) {
        const V term = hn::Mul(hn::LoadU(d, mantissas + part * size), hn::Set(d, weights_[entry]));
        const V power = power_of_two_or_zero(hn::Sub(term_exponent(entry, part), top[part]));
        sum[part] = hn::MulAdd(term, power, sum[part]);
      }
    }
    double* to = (Silent ? filtered_ : predicted_) + target * Width;
    ONEGIN_UNROLL
    for (std::size_t part = 0; part < vectors; ++part) {
      const V exponent = Follower::store(sum[part], top[part], to + part * size, plane());
      if constexpr (!Silent) followers_[part].observe(exponent);
    }
  }

  HWY_INLINE V term_exponent(std::size_t entry, std::size_t part) const {
    const double* exponents = filtered_ + plane() + sources_[entry] * Width;
    return hn::Add(hn::LoadU(d, exponents + part * size), hn::Set(d, exponents_[entry]));
  }

  std::size_t states_;
  std::size_t nodes_;
  bool silent_falling_;
  bool dense_;
  const double* weights_;
  const double* exponents_;
  const std::uint32_t* offsets_;
  const std::uint32_t* sources_;
  double* predicted_;
  double* filtered_ = nullptr;
  std::uint16_t* pointers_ = nullptr;
  Follower followers_[vectors];
};

template <template <class> class Numbers, std::size_t Width>
auto sweeper_for_states(const Operator& move) {
  switch (move.dense ? move.states : 0) {
    case 2:
      return Sweeper<Numbers, Width, 2>::run;
    case 3:
      return Sweeper<Numbers, Width, 3>::run;
    case 4:
      return Sweeper<Numbers, Width, 4>::run;
    default:
      return Sweeper<Numbers, Width, 0>::run;
  }
}

template <std::size_t Width>
auto sweeper_for(Arithmetic arithmetic, const Operator& move) {
  if (arithmetic == Arithmetic::scaled) return sweeper_for_states<Scaled, Width>(move);
  if (arithmetic == Arithmetic::best) return sweeper_for_states<Best, Width>(move);
  return Sweeper<Wide, Width, 0>::run;
}

}  // namespace

void sweep(Arithmetic arithmetic, std::size_t width, const Operator& move, const Steps& steps,
           double* predicted, Totals& totals) {
  const auto run =
      width == 1 ? sweeper_for<1>(arithmetic, move) : sweeper_for<lanes>(arithmetic, move);
  run(move, steps, predicted, totals);
}

}  // namespace onegin::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace onegin::kernels {

HWY_EXPORT(sweep);

void sweep(Arithmetic arithmetic, std::size_t width, const Operator& move, const Steps& steps,
           double* predicted, Totals& totals) {
  ONEGIN_DISPATCH(sweep)(arithmetic, width, move, steps, predicted, totals);
}

}  // namespace onegin::kernels
#endif
