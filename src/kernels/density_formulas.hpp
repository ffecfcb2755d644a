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

/// Calls `function.operator()<Formula>()`.
template <class Function>
void with_formula(Density density, const Function& function) {
  switch (density) {
    case Density::poisson:
      return function.template run<PoissonFormula>();
  }
}

}  // namespace onegin::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
