// The log density of each family of independent columns, compiled once per instruction set.
//
// A formula is constructed from the values, and does there what all states share. `log_density`
// and `features` then take one state's coefficients, which each formula lists.
#if defined(ONEGIN_KERNELS_DENSITY_FORMULAS_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEGIN_KERNELS_DENSITY_FORMULAS_HPP
#undef ONEGIN_KERNELS_DENSITY_FORMULAS_HPP
#else
#define ONEGIN_KERNELS_DENSITY_FORMULAS_HPP
#endif

#include "kernels/densities.hpp"
#include "kernels/special.hpp"

HWY_BEFORE_NAMESPACE();
namespace onegin::kernels::HWY_NAMESPACE {

template <std::size_t Count>
using Features = std::array<Vector, Count>;

/// Rate, log rate. Small counts take the textbook formula, whose terms are then too small to
/// cancel.
struct PoissonFormula {
  HWY_INLINE explicit PoissonFormula(Vector count)
      : x(count), log_x(count), base(count), small(hn::AllTrue(tag, x < splat(tabled_counts))) {
    if (small) {
      base = look_up_count(count_tables().log_factorials, x);
    } else {
      log_x = log(x);
      base = log_peak_of_count(x, log_x);
    }
  }

  HWY_INLINE Vector log_density(const Coefficients& c) const {
    if (small) return times(x, splat(c[1])) - (splat(c[0]) + base);
    return base - deviance(x, splat(c[0]), log_x - splat(c[1]));
  }

  HWY_INLINE Features<1> features(const Coefficients& /*c*/) const { return {x}; }

  Vector x, log_x, base;
  bool small;
};

HWY_INLINE Vector is_positive(Vector x) { return hn::IfThenElseZero(x > splat(0), splat(1)); }

/// Rate, log rate, log(1 - zeros), and the log probability of 0.
struct ZeroInflatedPoissonFormula : PoissonFormula {
  HWY_INLINE explicit ZeroInflatedPoissonFormula(Vector count) : PoissonFormula(count) {}

  HWY_INLINE Vector log_density(const Coefficients& c) const {
    return hn::IfThenElse(x > splat(0), PoissonFormula::log_density(c) + splat(c[2]), splat(c[3]));
  }

  HWY_INLINE Features<2> features(const Coefficients& /*c*/) const { return {x, is_positive(x)}; }
};

/// log p, log(1 - p).
struct BernoulliFormula {
  HWY_INLINE Vector log_density(const Coefficients& c) const {
    return hn::IfThenElse(x > splat(0), splat(c[0]), splat(c[1]));
  }

  HWY_INLINE Features<2> features(const Coefficients& /*c*/) const { return {x, splat(1) - x}; }

  Vector x;
};

/// Trials n, np, nq, log np, log nq, log_peak(n).
struct BinomialFormula {
  HWY_INLINE explicit BinomialFormula(Vector count)
      : x(count), log_x(log(x)), base(log_peak_of_count(x, log_x)) {}

  HWY_INLINE Vector log_density(const Coefficients& c) const {
    const Vector rest = failures(c);
    const Vector log_rest = log(rest);
    const Vector peak = base + log_peak_of_count(rest, log_rest) - splat(c[5]);
    return hn::IfThenElse(x > splat(c[0]), splat(-infinity),
                          peak - deviance(x, splat(c[1]), log_x - splat(c[3])) -
                              deviance(rest, splat(c[2]), log_rest - splat(c[4])));
  }

  HWY_INLINE Features<2> features(const Coefficients& c) const { return {x, failures(c)}; }
  HWY_INLINE Vector failures(const Coefficients& c) const {
    return hn::Max(splat(c[0]) - x, splat(0));
  }

  Vector x, log_x, base;
};

/// Size r, p = r / (r + mean), q = 1 - p, log(r + mean), log q, log r + log_peak(r), and the size
/// for the features. The probability is r / n times that of r successes in n = r + x trials.
struct NegativeBinomialFormula {
  HWY_INLINE explicit NegativeBinomialFormula(Vector count)
      : x(count), log_x(log(x)), base(log_peak_of_count(x, log_x)) {}

  HWY_INLINE Vector log_density(const Coefficients& c) const {
    const Vector n = x + splat(c[0]);
    const Vector log_n = log(n);
    return base + splat(c[5]) - log_n - log_peak(n, log_n) -
           deviance(splat(c[0]), n * splat(c[1]), splat(c[3]) - log_n) -
           deviance(x, n * splat(c[2]), log_x - log_n - splat(c[4]));
  }

  HWY_INLINE Features<3> features(const Coefficients& c) const {
    const RatioSums sums = ratio_sums(splat(c[6]), x);
    return {x, sums.first, sums.second};
  }

  Vector x, log_x, base;
};

/// Rate, log rate.
struct ExponentialFormula {
  HWY_INLINE Vector log_density(const Coefficients& c) const {
    return hn::NegMulAdd(x, splat(c[0]), splat(c[1]));
  }
  HWY_INLINE Features<1> features(const Coefficients& /*c*/) const { return {x}; }

  Vector x;
};

/// Shape k, k / mean, log mean, log(1 - zeros) + log k + log_peak(k), log zeros.
struct GammaFormula {
  HWY_INLINE explicit GammaFormula(Vector value)
      : x(value), log_x(hn::IfThenElseZero(x > splat(0), log(x))) {}

  HWY_INLINE Vector log_density(const Coefficients& c) const {
    const Vector fall = deviance(splat(c[0]), x * splat(c[1]), splat(c[2]) - log_x);
    return hn::IfThenElse(x > splat(0), splat(c[3]) - log_x - fall, splat(c[4]));
  }

  HWY_INLINE Features<3> features(const Coefficients& /*c*/) const {
    return {x, log_x, is_positive(x)};
  }

  Vector x, log_x;
};

/// a, b, n = a + b, log(a / n), log(b / n), and the log of x (1 - x) times the density at a / n.
struct BetaFormula {
  // The 1 that stands for a missing value must have finite features.
  HWY_INLINE explicit BetaFormula(Vector value)
      : x(value),
        log_x(log(x)),
        log_rest(hn::IfThenElseZero(x < splat(1), hn::Log1p(tag, hn::Neg(x)))) {}

  HWY_INLINE Vector log_density(const Coefficients& c) const {
    return splat(c[5]) - log_x - log_rest -
           deviance(splat(c[0]), splat(c[2]) * x, splat(c[3]) - log_x) -
           deviance(splat(c[1]), splat(c[2]) * (splat(1) - x), splat(c[4]) - log_rest);
  }

  HWY_INLINE Features<2> features(const Coefficients& /*c*/) const { return {log_x, log_rest}; }

  Vector x, log_x, log_rest;
};

/// Location, 1 / (scale sqrt(degrees)), (degrees + 1) / 2, and the log density at the location.
struct StudentFormula {
  HWY_INLINE Vector log_density(const Coefficients& c) const {
    return hn::NegMulAdd(splat(c[2]), hn::Log1p(tag, distance(c)), splat(c[3]));
  }

  HWY_INLINE Features<3> features(const Coefficients& c) const {
    const Vector remoteness = distance(c) * nearness(c);
    return {remoteness, remoteness * remoteness, hn::Log1p(tag, distance(c))};
  }

  HWY_INLINE Vector nearness(const Coefficients& c) const {
    return splat(1) / (splat(1) + distance(c));
  }

  HWY_INLINE Vector distance(const Coefficients& c) const {
    const Vector z = (x - splat(c[0])) * splat(c[1]);
    return hn::Min(z * z, splat(1e300));
  }

  Vector x;
};

/// cos mean, sin mean, concentration / 2, and the log density at the mean. It uses the chord from
/// the mean, whose square is 2 - 2 cos(x - mean) without the cancellation.
struct VonMisesFormula {
  HWY_INLINE explicit VonMisesFormula(Vector angle) {
    constexpr double turn = 2 * std::numbers::pi;
    const Vector turns = hn::Round(angle * splat(1 / turn));
    const Vector reduced =
        hn::Clamp(hn::NegMulAdd(turns, splat(turn), angle), splat(-turn), splat(turn));
    cosine = hn::Cos(tag, reduced);
    sine = hn::Sin(tag, reduced);
  }

  HWY_INLINE Vector log_density(const Coefficients& c) const {
    const Vector across = cosine - splat(c[0]);
    const Vector up = sine - splat(c[1]);
    return hn::NegMulAdd(splat(c[2]), hn::MulAdd(across, across, up * up), splat(c[3]));
  }

  HWY_INLINE Features<2> features(const Coefficients& /*c*/) const { return {cosine, sine}; }

  Vector cosine, sine;
};

/// Calls `job.run<Formula>()`.
template <class Job>
void with_formula(Density density, const Job& job) {
  switch (density) {
    case Density::bernoulli:
      return job.template run<BernoulliFormula>();
    case Density::beta:
      return job.template run<BetaFormula>();
    case Density::binomial:
      return job.template run<BinomialFormula>();
    case Density::exponential:
      return job.template run<ExponentialFormula>();
    case Density::gamma:
      return job.template run<GammaFormula>();
    case Density::negative_binomial:
      return job.template run<NegativeBinomialFormula>();
    case Density::poisson:
      return job.template run<PoissonFormula>();
    case Density::student_t:
      return job.template run<StudentFormula>();
    case Density::von_mises:
      return job.template run<VonMisesFormula>();
    case Density::zero_inflated_poisson:
      return job.template run<ZeroInflatedPoissonFormula>();
  }
}

}  // namespace onegin::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
