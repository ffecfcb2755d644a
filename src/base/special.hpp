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

/// The distribution functions of the standard normal, the gamma of scale 1, the beta and the
/// binomial.
double normal_cdf(double z);
double gamma_cdf(double shape, double x);
/// Takes x / (1 - x), which has all its digits near both ends.
double beta_cdf(double a, double b, double odds);
double binomial_cdf(double trials, double probability, double count);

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

/// Where a function peaks between the positive `low` and `high`, by golden section; or `start`, if
/// that is no worse.
template <class Function>
double find_peak(Function function, double start, double low, double high) {
  double best = std::sqrt(low * high);
  double best_value = function(best);
  while (high > low * (1 + 1e-8)) {
    const bool upwards = high / best > best / low;
    const double trial = best * std::pow((upwards ? high : low) / best, 2 - std::numbers::phi);
    const double value = function(trial);
    if (value > best_value) {
      (upwards ? low : high) = best;
      best = trial;
      best_value = value;
    } else {
      (upwards ? high : low) = trial;
    }
  }
  return best_value > function(start) ? best : start;
}

}  // namespace onegin
