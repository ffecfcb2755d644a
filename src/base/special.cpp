#include "base/special.hpp"

#include <Eigen/Core>
#include <unsupported/Eigen/SpecialFunctions>

namespace onegin {
namespace {

/// From here on, the asymptotic series below are exact to rounding.
constexpr double series_start = 30;

/// Beyond this shape the continued fractions need too many terms, and the normal limits with a
/// correction for skewness are within 1e-7.
constexpr double normal_shape = 1e5;

/// With one parameter beyond this, a beta's normaliser loses digits and its gamma limit is closer.
constexpr double gamma_shape = 1e7;

/// The first two terms of Wise's expansion in 1 / b.
double lopsided_beta_cdf(double a, double b, double odds) {
  const double size = b + (a - 1) / 2;
  const double x = size * std::log1p(odds);
  const double density = std::exp(a * std::log(x) - x - log_gamma(a));
  return gamma_cdf(a, x) - density * (a - 1) * (a + 1 + x) / (24 * size * size);
}

}  // namespace

double log_gamma(double x) { return Eigen::numext::lgamma(x); }

double digamma(double x) { return Eigen::numext::digamma(x); }

double trigamma(double x) { return Eigen::numext::zeta(2.0, x); }

double log_minus_digamma(double x) {
  if (x < series_start) return std::log(x) - digamma(x);
  const double y = 1 / (x * x);
  return 0.5 / x + y * (1.0 / 12 - y * (1.0 / 120 - y * (1.0 / 252 - y / 240)));
}

double log_peak(double x) {
  if (x < series_start) return times_log(x, x) - x - log_gamma(x + 1);
  const double y = 1 / (x * x);
  return -0.5 * (log_two_pi + std::log(x)) -
         (1.0 / 12 - y * (1.0 / 360 - y * (1.0 / 1260 - y / 1680))) / x;
}

double normal_cdf(double z) { return 0.5 * std::erfc(-z / std::numbers::sqrt2); }

double gamma_cdf(double shape, double x) {
  if (x <= 0) return 0;
  if (std::isinf(x)) return 1;
  if (shape < normal_shape) return Eigen::numext::igamma(shape, x);
  // Wilson and Hilferty: the cube root is nearly normal.
  return normal_cdf((std::cbrt(x / shape) - 1 + 1 / (9 * shape)) * 3 * std::sqrt(shape));
}

double beta_cdf(double a, double b, double odds) {
  if (odds <= 0) return 0;
  if (std::isinf(odds)) return 1;
  if (std::min(a, b) < normal_shape) {
    if (b > gamma_shape) return lopsided_beta_cdf(a, b, odds);
    if (a > gamma_shape || (odds > 1 && odds > a / b)) return 1 - beta_cdf(b, a, 1 / odds);
    return Eigen::numext::betainc(a, b, odds / (1 + odds));
  }
  // Paulson: the same for a ratio of two gamma variables.
  const double root = std::cbrt(odds * b / a);
  return normal_cdf((root * (1 - 1 / (9 * b)) - 1 + 1 / (9 * a)) /
                    std::sqrt(root * root / (9 * b) + 1 / (9 * a)));
}

double binomial_cdf(double trials, double probability, double count) {
  if (count < 0) return 0;
  return count < trials ? beta_cdf(trials - count, count + 1, (1 - probability) / probability) : 1;
}

double scaled_bessel_i0(double x) { return Eigen::numext::bessel_i0e(x); }

double scaled_bessel_i1(double x) { return Eigen::numext::bessel_i1e(x); }

}  // namespace onegin
