#include "kernels/sweep.hpp"

#include <algorithm>

#include "kernels/dispatch.hpp"
#include "kernels/sweep_alone.hpp"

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
  using W = typename Follower::W;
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
        dense_(move.layout == Layout::panels),
        weights_(move.weights.data()),
        exponents_(move.exponents.data()),
        offsets_(move.offsets.data()),
        sources_(move.sources.data()),
        predicted_(predicted) {}

  HWY_INLINE std::size_t states() const { return FixedStates == 0 ? states_ : FixedStates; }
  HWY_INLINE std::size_t plane() const { return (FixedStates == 0 ? nodes_ : FixedStates) * Width; }

  HWY_INLINE void run_lanes(const Steps steps, std::size_t lane) {
    for (std::size_t at = 0; at < states() * Width; at += Width) {
      ONEGIN_UNROLL
      for (std::size_t part = 0; part < vectors; ++part) {
        followers_[part].observe(W::load(predicted_ + at + part * size, plane()));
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
    for (std::size_t first = 0; first < states() * Width; first += Width) {
      ONEGIN_UNROLL
      for (std::size_t part = 0; part < vectors; ++part) {
        const std::size_t at = first + part * size;
        W::load(predicted_ + at, plane()).store(to + at, plane());
      }
    }
  }

  HWY_INLINE void emit(const double* emissions, const double* offsets) {
    const std::size_t end = states() * Width;
    ONEGIN_UNROLL
    for (std::size_t part = 0; part < vectors; ++part) {
      V offset = hn::Set(d, lowest_finite);
      if constexpr (arithmetic == Arithmetic::best) {
        ONEGIN_UNROLL_FEW
        for (std::size_t at = 0; at < end; at += Width) {
          offset = hn::Max(offset, hn::LoadU(d, emissions + at + part * size));
        }
      } else {
        offset = hn::LoadU(d, offsets + part * size);
      }
      followers_[part].begin(offset);
    }

    ONEGIN_UNROLL_FEW
    for (std::size_t first = 0; first < end; first += Width) {
      ONEGIN_UNROLL
      for (std::size_t part = 0; part < vectors; ++part) {
        const std::size_t at = first + part * size;
        const W filtered =
            followers_[part].emit(W::load(predicted_ + at, plane()), W::load(emissions + at, end));
        filtered.store(filtered_ + at, plane());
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
    if constexpr (arithmetic != Arithmetic::wide && Width > 1) {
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
        sums[part].passed_on().store(filtered_ + at, plane());
      } else {
        const W predicted = sums[part].result();
        predicted.store(predicted_ + at, plane());
        followers_[part].observe(predicted);
      }
    }
  }

  /// Targets from `first` on, in groups of `Targets` and then of ever fewer.
  template <std::size_t Targets>
  HWY_INLINE void move_dense(std::size_t first) {
    const std::size_t count = states();
    for (; first + Targets <= count; first += Targets) {
      const double* weights = weights_ + panel_index(count, 0, first);
      typename Follower::Sum sums[Targets][vectors];
      Sources<D> sources = all_from(d, 0);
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
            sums[target][part].add(filtered[part], weight, sources);
          }
        }
        sources = hn::Add(sources, all_from(d, 1));
      }
      ONEGIN_UNROLL
      for (std::size_t target = 0; target < Targets; ++target)
        finish<false>(sums[target], first + target);
    }
    if constexpr (Targets > 1) move_dense<Targets / 2>(first);
  }

  template <bool Silent>
  HWY_INLINE void move_listed(std::size_t target) {
    const std::size_t begin = offsets_[target];
    const std::size_t end = offsets_[target + 1];
    typename Follower::Sum sums[vectors];
    if constexpr (arithmetic == Arithmetic::wide) {
      for (std::size_t entry = begin; entry < end; ++entry) {
        ONEGIN_UNROLL
        for (std::size_t part = 0; part < vectors; ++part)
          sums[part].include(term_exponent(entry, part));
      }
    }
    for (std::size_t entry = begin; entry < end; ++entry) {
      const std::size_t source = sources_[entry];
      const V weight = hn::Set(d, weights_[entry]);
      ONEGIN_UNROLL
      for (std::size_t part = 0; part < vectors; ++part) {
        const V filtered = hn::LoadU(d, filtered_ + source * Width + part * size);
        if constexpr (arithmetic == Arithmetic::wide) {
          sums[part].add(filtered, weight, term_exponent(entry, part));
        } else {
          sums[part].add(filtered, weight, all_from(d, source));
        }
      }
    }
    finish<Silent>(sums, target);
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

template <template <class> class Numbers>
auto sweeper_for(std::size_t width, const Operator& move) {
  if (width == 1) return Sweeper<Numbers, 1, 0>::run;
  if constexpr (Numbers<Tag>::arithmetic != Arithmetic::wide) {
    const std::size_t states = move.layout == Layout::panels ? move.states : 0;
    if (states == 2) return Sweeper<Numbers, lanes, 2>::run;
    if (states == 3) return Sweeper<Numbers, lanes, 3>::run;
    if (states == 4) return Sweeper<Numbers, lanes, 4>::run;
  }
  return Sweeper<Numbers, lanes, 0>::run;
}

}  // namespace

void sweep(Arithmetic arithmetic, std::size_t width, const Operator& move, const Steps& steps,
           double* predicted, Totals& totals) {
  const auto run = arithmetic == Arithmetic::scaled ? sweeper_for<Scaled>(width, move)
                   : arithmetic == Arithmetic::best ? sweeper_for<Best>(width, move)
                                                    : sweeper_for<Wide>(width, move);
  run(move, steps, predicted, totals);
}

}  // namespace onegin::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace onegin::kernels {

HWY_EXPORT(sweep);

void sweep(Arithmetic arithmetic, std::size_t width, const Operator& move, const Steps& steps,
           double* predicted, Totals& totals) {
  if (width == 1 && move.layout != Layout::lists)
    return sweep_alone(arithmetic, move, steps, predicted, totals);
  ONEGIN_DISPATCH(sweep)(arithmetic, width, move, steps, predicted, totals);
}

}  // namespace onegin::kernels
#endif
