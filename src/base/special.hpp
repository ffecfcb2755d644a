#pragma once

#include <cmath>
#include <numbers>

namespace onegin {

inline constexpr double log_two_pi = 1.8378770664093454836;

/// Unlike std::lgamma, writes to no global variable.
double log_gamma(double x);
double digamma(double x);
double trigamma(double x);

/// log(x) - digamma(x), which keeps its digits for large x.
double log_minus_digamma(double x);

/// x log(x) - x - log(x!), which is small where its terms are huge: the log probability of a
/// Poisson count at its own mean.
double log_peak(double x);

/// The distribution functions of the standard normal, the gamma of scale 1, and the beta.
double normal_cdf(double z);
double gamma_cdf(double shape, double x);
double beta_cdf(double a, double b, double x);

/// The modified Bessel functions of orders 0 and 1, times e^-x.
double scaled_bessel_i0(double x);
double scaled_bessel_i1(double x);

/// x log(y), taken as 0 where x is 0.
inline double times_log(double x, double y) { return x == 0 ? 0 : x * std::log(y); }

/// Where a falling function crosses zero between the positive `low` and `high`, or the nearer end.
template <class Function>
double find_crossing(Function falling, double low, double high) {
  while (high > low * (1 + 1e-13)) {
    const double middle = std::sqrt(low) * std::sqrt(high);
    (falling(middle) > 0 ? low : high) = middle;
  }
  return low;
}

}  // namespace onegin
