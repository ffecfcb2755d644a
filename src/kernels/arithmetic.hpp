// The three kinds of arithmetic, as the two halves of a step of the recursion. Compiled once per
// instruction set.
#if defined(ONEGIN_KERNELS_ARITHMETIC_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEGIN_KERNELS_ARITHMETIC_HPP
#undef ONEGIN_KERNELS_ARITHMETIC_HPP
#else
#define ONEGIN_KERNELS_ARITHMETIC_HPP
#endif

#include <limits>
#include <type_traits>

#include "kernels/simd.hpp"
#include "kernels/sweep.hpp"

HWY_BEFORE_NAMESPACE();
namespace onegin::kernels::HWY_NAMESPACE {

/// The vectors that hold `Width` recursions: full ones, or ones of a single lane.
template <std::size_t Width>
using TagFor = std::conditional_t<Width == 1, hn::CappedTag<double, 1>, Tag>;

/// Stands in for minus infinity where it is subtracted, which would give NaN.
inline constexpr double lowest_finite = std::numeric_limits<double>::lowest();

/// 2^n for whole n up to 1023, and 0 where that would be subnormal.
template <class V>
HWY_INLINE V power_of_two_or_zero(V n) {
  return power_of_two(hn::Max(n, hn::Set(hn::DFromV<V>(), -1023)));
}

/// The node that each lane's term comes from.
template <class D>
using Sources = hn::Vec<hn::RebindToUnsigned<D>>;

template <class D>
HWY_INLINE Sources<D> all_from(D /*d*/, std::size_t source) {
  return hn::Set(hn::RebindToUnsigned<D>(), source);
}

/// Only wide arithmetic has exponents, which lie `plane` values after their mantissas.
template <class D, Arithmetic Kind>
struct Weights {
  static HWY_INLINE Weights load(const double* from, std::size_t plane) {
    return {hn::LoadU(D(), from), hn::LoadU(D(), from + (planes(Kind) - 1) * plane)};
  }
  HWY_INLINE void store(double* to, std::size_t plane) const {
    hn::StoreU(value, D(), to);
    if constexpr (Kind == Arithmetic::wide) hn::StoreU(exponent, D(), to + plane);
  }

  hn::Vec<D> value;
  hn::Vec<D> exponent;
};

// Each class below follows one vector of weights through the steps.
//
//   observe(weight)   notes a predicted weight
//   begin(offset)     starts a step, with the scale chosen from the weights observed
//   emit(...)         multiplies a predicted weight by its emission
//   Sum               gathers the terms of one predicted weight
//
// Where the vector holds the states of one recursion, the scale is renewed only once it
// `has_drifted`, and other steps `begin_unscaled`.
//
// The constructors are written out because GCC compiles implicit ones for the baseline
// instruction set.
// NOLINTBEGIN(modernize-use-equals-default)

template <class D>
struct Scaled {
  using V = hn::Vec<D>;
  static constexpr Arithmetic arithmetic = Arithmetic::scaled;
  using W = Weights<D, arithmetic>;
  static constexpr D d{};

  struct Sum {
    HWY_INLINE Sum() {}
    HWY_INLINE void add(V filtered, V weight, Sources<D> /*source*/) {
      value = hn::MulAdd(filtered, weight, value);
    }
    HWY_INLINE void store_source(std::uint16_t* /*pointer*/) const {}
    HWY_INLINE W result() const { return {value, value}; }
    /// As the weight of a silent node, which is yet to be multiplied by another transition.
    HWY_INLINE W passed_on() const {
      const V raised = hn::Max(value, hn::Set(d, likelihood_floor));
      return {hn::IfThenZeroElse(hn::Eq(value, hn::Zero(d)), raised), value};
    }

    V value = hn::Zero(d);
  };

  HWY_INLINE Scaled() {}

  HWY_INLINE void observe(W weight) {
    top = hn::Max(top, weight.value);
    lowest =
        hn::IfThenElse(hn::Eq(weight.value, hn::Zero(d)), lowest, hn::Min(lowest, weight.value));
  }

  HWY_INLINE bool has_drifted() const {
    return hn::AllTrue(d, hn::Lt(top, hn::Set(d, 0x1p-32))) ||
           !hn::AllTrue(d, hn::Lt(top, hn::Set(d, 4)));
  }

  HWY_INLINE void begin_unscaled(V emission_offset) {
    factor = hn::Set(d, 1);
    offset = hn::Add(offset, emission_offset);
    top = hn::Zero(d);
  }

  HWY_INLINE void begin(V emission_offset) {
    const hn::RebindToUnsigned<D> bits;
    const auto exponent = hn::And(hn::BitCast(bits, top), hn::Set(bits, 0x7ffULL << 52));
    scale = hn::Add(scale, exponent_of(top));
    begin_unscaled(emission_offset);
    factor = hn::BitCast(d, hn::Sub(hn::Set(bits, 0x7feULL << 52), exponent));
  }

  HWY_INLINE W emit(W predicted, W emission) const {
    return {hn::Mul(predicted.value, hn::Mul(emission.value, factor)), factor};
  }

  V top = hn::Zero(d);
  V lowest = hn::Set(d, 1);
  V scale = hn::Zero(d);
  V offset = hn::Zero(d);
  V factor = hn::Zero(d);
};

/// What the two kinds whose scale is subtracted share. They wait for the same drift in either
/// layout, so that a sequence is rounded, and its ties are broken, alike alone and in a batch.
template <class D>
struct Shifted {
  using V = hn::Vec<D>;
  static constexpr D d{};
  static constexpr double most_drift = 32;

  HWY_INLINE Shifted() {}

  HWY_INLINE bool has_drifted() const {
    return hn::AllTrue(d, hn::Lt(top, hn::Set(d, -most_drift)));
  }

  HWY_INLINE void begin_unscaled(V emission_offset) {
    shift = hn::Zero(d);
    emission_shift = emission_offset;
    offset = hn::Add(offset, emission_offset);
    top = hn::Set(d, lowest_finite);
  }

  HWY_INLINE void begin(V emission_offset) {
    const V drift = hn::IfThenElseZero(hn::Lt(top, hn::Set(d, -most_drift)), top);
    begin_unscaled(emission_offset);
    shift = drift;
    scale = hn::Add(scale, drift);
  }

  V top = hn::Set(d, lowest_finite);
  V scale = hn::Zero(d);
  V offset = hn::Zero(d);
  V shift = hn::Zero(d);
  V emission_shift = hn::Zero(d);
};

/// The emissions are plain logarithms, and a step's offset is their largest. It is taken out before
/// anything is added, so that a gross outlier does not swallow the digits of the other terms.
template <class D>
struct Best : Shifted<D> {
  using V = hn::Vec<D>;
  static constexpr Arithmetic arithmetic = Arithmetic::best;
  using W = Weights<D, arithmetic>;
  static constexpr D d{};
  static constexpr hn::RebindToUnsigned<D> bits{};

  struct Sum {
    HWY_INLINE Sum() {}
    HWY_INLINE void add(V filtered, V weight, Sources<D> source) {
      const V term = hn::Add(filtered, weight);
      const auto better = hn::RebindMask(bits, hn::Gt(term, value));
      best_source = hn::IfThenElse(better, source, best_source);
      value = hn::Max(value, term);
    }
    HWY_INLINE void store_source(std::uint16_t* pointer) const {
      const hn::Rebind<std::uint16_t, D> narrow;
      hn::StoreU(hn::TruncateTo(narrow, best_source), narrow, pointer);
    }
    HWY_INLINE W result() const { return {value, value}; }
    HWY_INLINE W passed_on() const { return result(); }

    V value = hn::Set(d, -infinity);
    Sources<D> best_source = hn::Zero(bits);
  };

  HWY_INLINE Best() {}

  HWY_INLINE void observe(W weight) { this->top = hn::Max(this->top, weight.value); }

  HWY_INLINE W emit(W predicted, W emission) const {
    const V relative = hn::Sub(emission.value, this->emission_shift);
    return {hn::Add(hn::Sub(predicted.value, this->shift), relative), relative};
  }
};

/// A weight is a mantissa near 1 times 2 to a whole exponent. Zero has exponent minus infinity.
template <class D>
struct Wide : Shifted<D> {
  using V = hn::Vec<D>;
  static constexpr Arithmetic arithmetic = Arithmetic::wide;
  using W = Weights<D, arithmetic>;
  static constexpr D d{};

  /// With a mantissa from 1 up to 2.
  static HWY_INLINE W normalised(W weight) {
    const auto [value, exponent] = weight;
    const auto zero = hn::Eq(value, hn::Zero(d));
    const V mantissa = hn::Or(hn::AndNot(hn::Set(d, infinity), value), hn::Set(d, 1));
    return {hn::IfThenZeroElse(zero, mantissa),
            hn::IfThenElse(zero, hn::Set(d, -infinity), hn::Add(exponent, exponent_of(value)))};
  }

  /// The exponents of all the terms are included before any is added.
  struct Sum {
    HWY_INLINE Sum() {}
    HWY_INLINE void include(V term_exponent) { exponent = hn::Max(exponent, term_exponent); }
    HWY_INLINE void add(V filtered, V weight, V term_exponent) {
      const V power = power_of_two_or_zero(hn::Sub(term_exponent, exponent));
      value = hn::MulAdd(hn::Mul(filtered, weight), power, value);
    }
    HWY_INLINE void store_source(std::uint16_t* /*pointer*/) const {}
    HWY_INLINE W result() const { return normalised({value, exponent}); }
    HWY_INLINE W passed_on() const { return result(); }

    V value = hn::Zero(d);
    V exponent = hn::Set(d, lowest_finite);
  };

  HWY_INLINE Wide() {}

  HWY_INLINE void observe(W weight) { this->top = hn::Max(this->top, weight.exponent); }

  HWY_INLINE W emit(W predicted, W emission) const {
    return {hn::Mul(predicted.value, emission.value),
            hn::Add(hn::Sub(predicted.exponent, this->shift), emission.exponent)};
  }
};

// NOLINTEND(modernize-use-equals-default)

}  // namespace onegin::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
