#include "models/structures/duration_laws.hpp"

#include <algorithm>
#include <cmath>

#include "base/special.hpp"

namespace onegin {
namespace {

/// Keeps a duration that the law allows from becoming impossible by underflow.
constexpr double least_chance = 1e-300;
constexpr double least_parameter = 1e-9;
constexpr double most_rate = 1e9;
/// A negative binomial of this size cannot be told from a Poisson.
constexpr double most_size = 1e6;

/// The probability of a count one higher, relative to that of `count`.
double ratio(const DurationLaw& law, double count) {
  return law.rate / (count + 1) * (1 + count / law.size) / (1 + law.rate / law.size);
}

double log_probability_of_zero(const DurationLaw& law) {
  return std::isinf(law.size) ? -law.rate : -law.size * std::log1p(law.rate / law.size);
}

double probability_of_at_least(const DurationLaw& law, double count) {
  if (count == 0) return 1;
  if (std::isinf(law.size)) return gamma_cdf(count, law.rate);
  return beta_cdf(count, law.size, law.rate / law.size);
}

/// The logarithms of the chances.
Ageing log_ageing(const DurationLaw& law, std::size_t ages) {
  std::vector<double> log_ratios(ages);
  for (std::size_t age = 0; age < ages; ++age) {
    log_ratios[age] = std::log(ratio(law, static_cast<double>(age)));
  }
  const double log_beyond = log_probability_of_zero(law) + sum(log_ratios);
  const double tail = probability_of_at_least(law, static_cast<double>(ages));
  // Far out, where the tail underflows, it is all but geometric.
  double log_leave = tail > 1e-250
                         ? log_beyond - std::log(tail)
                         : std::log1p(-std::min(ratio(law, static_cast<double>(ages)), 1 - 1e-9));
  Ageing logs{std::vector<double>(ages), std::vector<double>(ages)};
  for (std::size_t age = ages; age-- > 0;) {
    const double log_odds = log_ratios[age] - log_leave;
    const double excess = std::log1p(std::exp(-std::abs(log_odds)));
    logs.stay[age] = std::min(log_odds, 0.0) - excess;
    logs.leave[age] = log_leave = -std::max(log_odds, 0.0) - excess;
  }
  return logs;
}

double log_likelihood(const DurationLaw& law, const Ageing& counts) {
  const Ageing logs = log_ageing(law, counts.stay.size());
  return std::inner_product(logs.stay.begin(), logs.stay.end(), counts.stay.begin(), 0.0) +
         std::inner_product(logs.leave.begin(), logs.leave.end(), counts.leave.begin(), 0.0);
}

/// One step of Newton's method in the logarithm of a parameter, halved until it gains.
DurationLaw climb(const DurationLaw& law, double DurationLaw::*parameter, double most,
                  const Ageing& counts) {
  const auto moved = [&](double step) {
    DurationLaw trial = law;
    trial.*parameter *= std::exp(step);
    return trial;
  };
  constexpr double probe = 1e-4;
  constexpr double longest_step = 2;
  const double here = log_likelihood(law, counts);
  const double above = log_likelihood(moved(probe), counts);
  const double below = log_likelihood(moved(-probe), counts);
  const double slope = (above - below) / (2 * probe);
  const double bend = (2 * here - above - below) / (probe * probe);
  double step = slope / std::max({bend, std::abs(slope) / longest_step, least_chance});
  step = std::clamp(step, std::log(least_parameter / (law.*parameter)),
                    std::log(most / (law.*parameter)));
  for (; std::abs(step) > 1e-9; step /= 2) {
    if (log_likelihood(moved(step), counts) > here) return moved(step);
  }
  return law;
}

}  // namespace

Ageing ageing_of(std::span<const double> probabilities) {
  Ageing ageing{std::vector<double>(probabilities.size(), 1),
                std::vector<double>(probabilities.size())};
  double later = 0;
  for (std::size_t age = probabilities.size(); age-- > 0; later += probabilities[age]) {
    if (later == 0) continue;
    ageing.leave[age] = probabilities[age] / (probabilities[age] + later);
    ageing.stay[age] = later / (probabilities[age] + later);
  }
  return ageing;
}

Ageing DurationLaw::ageing(std::size_t ages) const {
  Ageing chances = log_ageing(*this, ages);
  for (std::vector<double>* logs : {&chances.leave, &chances.stay}) {
    for (double& value : *logs) value = std::max(std::exp(value), least_chance);
  }
  return chances;
}

std::size_t DurationLaw::ages_needed(std::size_t most) const {
  std::size_t ages = 1;
  while (ages < most && probability_of_at_least(*this, static_cast<double>(ages)) > 1e-12) ++ages;
  return ages;
}

DurationLaw DurationLaw::improved(const Ageing& counts, bool free_rate, bool free_size) const {
  constexpr int rounds = 2;
  DurationLaw law = *this;
  for (int round = 0; round < rounds; ++round) {
    if (free_rate) law = climb(law, &DurationLaw::rate, most_rate, counts);
    if (free_size) law = climb(law, &DurationLaw::size, most_size, counts);
  }
  return law;
}

}  // namespace onegin
