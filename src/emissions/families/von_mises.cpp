#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/special.hpp"
#include "emissions/families/columnwise.hpp"

namespace onegin {
namespace {

constexpr double pi = std::numbers::pi;

/// Beyond this, the sums that determine a concentration have no digits left.
constexpr double largest_concentration = 1e12;

/// From this concentration on, the chord from the mean is taken as normal; the error is below 1e-7.
constexpr double normal_concentration = 1e6;

double mean_cosine(double concentration) {
  return scaled_bessel_i1(concentration) / scaled_bessel_i0(concentration);
}

/// The integral of the density from the mean to `angle` beyond it, over any number of turns.
double integral(double concentration, double angle) {
  if (concentration > normal_concentration) {
    const double within = std::remainder(angle, 2 * pi);
    return (angle - within) / (2 * pi) +
           normal_cdf(2 * std::sqrt(concentration) * std::sin(within / 2)) - 0.5;
  }
  // The Fourier series, whose ratios of Bessel functions are stable when taken from the far end.
  double ratio = 0;
  double series = 0;
  for (int term = 20 + static_cast<int>(9 * std::sqrt(concentration)); term > 0; --term) {
    ratio = concentration / (2 * term + concentration * ratio);
    series = ratio * (std::sin(term * angle) / term + series);
  }
  return (angle / 2 + series) / pi;
}

/// About a mean of 0, by Best and Fisher's method.
double deviation(double concentration, Random& random) {
  if (concentration > normal_concentration) return random.normal() / std::sqrt(concentration);
  if (concentration < 1e-10) return pi * (2 * random.uniform() - 1);
  const double half_inverse = 0.5 / concentration;
  const double envelope = half_inverse + std::hypot(1.0, half_inverse);
  while (true) {
    const double proposal = std::cos(pi * random.uniform());
    const double cosine = (1 + envelope * proposal) / (envelope + proposal);
    const double excess = concentration * (envelope - cosine);
    if (random.uniform() < excess * std::exp(1 - excess)) {
      return std::copysign(std::acos(std::clamp(cosine, -1.0, 1.0)), random.uniform() - 0.5);
    }
  }
}

class VonMises final : public Columnwise {
 public:
  explicit VonMises(Description description)
      : Columnwise(std::move(description),
                   {{"means", Domain::angle}, {"concentrations", Domain::non_negative}}) {
    prepare(kernels::Density::von_mises, [](const Cell& cell) {
      return kernels::Coefficients{std::cos(cell[0]), std::sin(cell[0]), cell[1] / 2,
                                   -log_two_pi - std::log(scaled_bessel_i0(cell[1]))};
    });
  }

 private:
  Cell estimate(const Cell& cell, const Evidence& evidence) const override {
    const double* sums = evidence.sums;
    const double mean = evidence.frozen[0] ? cell[0] : std::atan2(sums[2], sums[1]);
    const double length = (sums[1] * std::cos(mean) + sums[2] * std::sin(mean)) / sums[0];
    const double concentration = find_crossing(
        [&](double trial) { return length - mean_cosine(trial); }, 1e-12, largest_concentration);
    const double floor = evidence.variance_floor;
    return {mean, floor > 0 ? std::min(concentration, 1 / floor) : concentration};
  }

  double draw(const Cell& cell, Random& random) const override {
    return std::remainder(cell[0] + deviation(cell[1], random), 2 * pi);
  }

  double cell_cdf(const Cell& cell, double value) const override {
    if (std::abs(value) >= pi) return value < 0 ? 0 : 1;
    return std::clamp(integral(cell[1], value - cell[0]) - integral(cell[1], -pi - cell[0]), 0.0,
                      1.0);
  }

  /// The mean direction, and the mean square of the chord from it.
  Moments cell_moments(const Cell& cell) const override {
    return {std::remainder(cell[0], 2 * pi), 2 * (1 - mean_cosine(cell[1]))};
  }
};

std::vector<Parameter> blank_von_mises(const Outline& outline) {
  return {outline.table("means", [](const ColumnSummary& column) { return column.mean; }),
          outline.table("concentrations",
                        [](const ColumnSummary& column) { return 1 / column.variance; })};
}

}  // namespace

extern const Family von_mises_family{"von-mises", construct<VonMises>, blank_von_mises};

}  // namespace onegin
