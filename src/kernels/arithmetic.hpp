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

/// The distances from a mantissa to its exponent.
struct Planes {
  std::size_t vector;
  std::size_t emissions;
};

// Each class below follows one vector of recursions. Its functions take pointers to the first of
// those lanes, with `Width` values from one state to the next.
//
//   observe(weight)   notes a predicted weight
//   begin(...)        starts a step by choosing the scale from the weights observed
//   emit(...)         multiplies one state's predicted weight by its emission
//   Sum               gathers the terms of one predicted weight
//
// The constructors are written out because GCC compiles implicit ones for the baseline
// instruction set.
// NOLINTBEGIN(modernize-use-equals-default)

template <class D>
struct Scaled {
  using V = hn::Vec<D>;
  static constexpr Arithmetic arithmetic = Arithmetic::scaled;
  static constexpr D d{};

  struct Sum {
    HWY_INLINE Sum() {}
    V value = hn::Zero(d);
    HWY_INLINE void add(V filtered, V weight, std::size_t /*source*/) {
      value = hn::MulAdd(filtered, weight, value);
    }
    HWY_INLINE void store_source(std::uint16_t* /*pointer*/) const {}
    /// As the weight of a silent node, which is yet to be multiplied by another transition.
    HWY_INLINE V passed_on() const {
      return hn::IfThenZeroElse(hn::Eq(value, hn::Zero(d)),
                                hn::Max(value, hn::Set(d, likelihood_floor)));
    }
  };

  HWY_INLINE Scaled() {}

  HWY_INLINE void observe(V weight) {
    top = hn::Max(top, weight);
    lowest = hn::IfThenElse(hn::Eq(weight, hn::Zero(d)), lowest, hn::Min(lowest, weight));
  }

  template <std::size_t Width>
  HWY_INLINE void begin(std::size_t /*states*/, const double* /*emissions*/,
                        const double* offsets) {
    const hn::RebindToUnsigned<D> bits;
    const auto exponent = hn::And(hn::BitCast(bits, top), hn::Set(bits, 0x7ffULL << 52));
    factor = hn::BitCast(d, hn::Sub(hn::Set(bits, 0x7feULL << 52), exponent));
    scale = hn::Add(scale, exponent_of(top));
    offset = hn::Add(offset, hn::LoadU(d, offsets));
    top = hn::Zero(d);
  }

  HWY_INLINE void emit(const double* predicted, const double* emission, double* filtered,
                       Planes /*planes*/) const {
    const V product = hn::Mul(hn::LoadU(d, predicted), hn::LoadU(d, emission));
    hn::StoreU(hn::Mul(product, factor), d, filtered);
  }

  V top = hn::Zero(d);
  V lowest = hn::Set(d, 1);
  V scale = hn::Zero(d);
  V offset = hn::Zero(d);
  V factor = hn::Zero(d);
};

template <class D>
struct Best {
  using V = hn::Vec<D>;
  static constexpr Arithmetic arithmetic = Arithmetic::best;
  static constexpr D d{};
  static constexpr hn::RebindToUnsigned<D> bits{};

  struct Sum {
    HWY_INLINE Sum() {}
    V value = hn::Set(d, -infinity);
    hn::Vec<decltype(bits)> best_source = hn::Zero(bits);
    HWY_INLINE void add(V filtered, V weight, std::size_t source) {
      const V term = hn::Add(filtered, weight);
      const auto better = hn::RebindMask(bits, hn::Gt(term, value));
      best_source = hn::IfThenElse(better, hn::Set(bits, source), best_source);
      value = hn::Max(value, term);
    }
    HWY_INLINE void store_source(std::uint16_t* pointer) const {
      const hn::Rebind<std::uint16_t, D> narrow;
      hn::StoreU(hn::TruncateTo(narrow, best_source), narrow, pointer);
    }
    HWY_INLINE V passed_on() const { return value; }
  };

  HWY_INLINE Best() {}

  HWY_INLINE void observe(V weight) { top = hn::Max(top, weight); }

  /// The largest emission is taken out before anything is added to it, so that a gross outlier
  /// does not swallow the digits of the other terms.
  template <std::size_t Width>
  HWY_INLINE void begin(std::size_t states, const double* emissions, const double* /*offsets*/) {
    emission_shift = hn::Set(d, lowest_finite);
    for (std::size_t state = 0; state < states; ++state) {
      emission_shift = hn::Max(emission_shift, hn::LoadU(d, emissions + state * Width));
    }
    shift = top;
    scale = hn::Add(scale, top);
    offset = hn::Add(offset, emission_shift);
    top = hn::Set(d, lowest_finite);
  }

  HWY_INLINE void emit(const double* predicted, const double* emission, double* filtered,
                       Planes /*planes*/) const {
    const V relative = hn::Sub(hn::LoadU(d, emission), emission_shift);
    hn::StoreU(hn::Add(hn::Sub(hn::LoadU(d, predicted), shift), relative), d, filtered);
  }

  V top = hn::Set(d, lowest_finite);
  V scale = hn::Zero(d);
  V offset = hn::Zero(d);
  V shift = hn::Zero(d);
  V emission_shift = hn::Zero(d);
};

/// A weight is a mantissa near 1 times 2 to a whole exponent. Zero has exponent minus infinity.
/// The weights observed are the exponents.
template <class D>
struct Wide {
  using V = hn::Vec<D>;
  static constexpr Arithmetic arithmetic = Arithmetic::wide;
  static constexpr D d{};

  HWY_INLINE Wide() {}

  HWY_INLINE void observe(V exponent) { top = hn::Max(top, exponent); }

  template <std::size_t Width>
  HWY_INLINE void begin(std::size_t /*states*/, const double* /*emissions*/,
                        const double* offsets) {
    shift = top;
    scale = hn::Add(scale, top);
    offset = hn::Add(offset, hn::LoadU(d, offsets));
    top = hn::Set(d, lowest_finite);
  }

  HWY_INLINE void emit(const double* predicted, const double* emission, double* filtered,
                       Planes planes) const {
    hn::StoreU(hn::Mul(hn::LoadU(d, predicted), hn::LoadU(d, emission)), d, filtered);
    const V relative = hn::Sub(hn::LoadU(d, predicted + planes.vector), shift);
    hn::StoreU(hn::Add(relative, hn::LoadU(d, emission + planes.emissions)), d,
               filtered + planes.vector);
  }

  /// Stores sum * 2^exponent with a mantissa from 1 up to 2, and returns the exponent stored.
  static HWY_INLINE V store(V sum, V exponent, double* predicted, std::size_t plane) {
    const auto zero = hn::Eq(sum, hn::Zero(d));
    const V mantissa = hn::Or(hn::AndNot(hn::Set(d, infinity), sum), hn::Set(d, 1));
    exponent = hn::IfThenElse(zero, hn::Set(d, -infinity), hn::Add(exponent, exponent_of(sum)));
    hn::StoreU(hn::IfThenZeroElse(zero, mantissa), d, predicted);
    hn::StoreU(exponent, d, predicted + plane);
    return exponent;
  }

  V top = hn::Set(d, lowest_finite);
  V scale = hn::Zero(d);
  V offset = hn::Zero(d);
  V shift = hn::Zero(d);
};

// NOLINTEND(modernize-use-equals-default)

}  // namespace onegin::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
