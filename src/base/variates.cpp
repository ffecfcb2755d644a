#include "base/variates.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "base/numbers.hpp"

namespace onegin {
namespace {

constexpr double tiny = std::numeric_limits<double>::min();

/// Counts up to about this size are drawn one event at a time.
constexpr double few_events = 16;

double log_uniform(Random& random) { return std::log(1 - random.uniform()); }

/// Marsaglia and Tsang's method. The log is returned, as a small shape's draws underflow.
double log_gamma_variate(double shape, Random& random) {
  const double boost = shape < 1 ? log_uniform(random) / shape : 0;
  const double centre = shape + (shape < 1 ? 2.0 / 3 : -1.0 / 3);
  while (true) {
    const double normal = random.normal();
    const double step = normal / std::sqrt(9 * centre);
    if (step <= -1) continue;
    const double log_cube = 3 * std::log1p(step);
    if (log_uniform(random) < normal * normal / 2 + centre * (log_cube - std::expm1(log_cube))) {
      return boost + log_cube + std::log(centre);
    }
  }
}

}  // namespace

double gamma_variate(double shape, Random& random) {
  return std::max(std::exp(log_gamma_variate(shape, random)), tiny);
}

double beta_variate(double a, double b, Random& random) {
  std::array shares{a, b};
  dirichlet_variate(shares, random);
  return shares[0];
}

// Both counts jump ahead by drawing when a given event happens (Knuth, volume 2, section 3.4.1).

double poisson_variate(double rate, Random& random) {
  double count = 0;
  while (rate > few_events) {
    const double events = std::floor(0.875 * rate);
    const double time = gamma_variate(events, random);
    if (time >= rate) return count + binomial_variate(events - 1, rate / time, random);
    count += events;
    rate -= time;
  }
  const double limit = std::exp(-rate);
  double product = random.uniform();
  for (; product > limit; ++count) product *= random.uniform();
  return count;
}

double binomial_variate(double trials, double probability, Random& random) {
  double count = 0;
  while (trials > few_events) {
    const double rank = 1 + std::floor(trials / 2);
    const double middle = beta_variate(rank, trials + 1 - rank, random);
    if (middle >= probability) {
      trials = rank - 1;
      probability /= middle;
    } else {
      count += rank;
      trials -= rank;
      probability = (probability - middle) / (1 - middle);
    }
  }
  for (; trials > 0; --trials) count += random.uniform() < probability ? 1 : 0;
  return count;
}

void dirichlet_variate(std::span<double> values, Random& random) {
  for (double& value : values) value = value > 0 ? log_gamma_variate(value, random) : -infinity;
  const double log_total = log_sum_exp(values);
  for (double& value : values) {
    value = value == -infinity ? 0 : std::max(std::exp(value - log_total), tiny);
  }
}

}  // namespace onegin
