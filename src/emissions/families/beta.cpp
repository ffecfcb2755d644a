#include <algorithm>
#include <cmath>

#include "base/special.hpp"
#include "base/variates.hpp"
#include "emissions/families/columnwise.hpp"

namespace onegin {
namespace {

/// Beyond this sum of the two parameters, the likelihood has too few digits to be maximised.
constexpr double largest_sum = 1e9;

constexpr Support open_unit_support{"between 0 and 1, both excluded", positive_support.least,
                                    1 - 0x1p-53};

/// The mean log-likelihood of some data, as a concave function of the two parameters.
struct Objective {
  double log_value;  ///< The mean of log(x).
  double log_rest;   ///< The mean of log(1 - x).

  double operator()(const Columnwise::Cell& cell) const {
    const auto [a, b, unused] = cell;
    return a * (log_value - std::log(a / (a + b))) + b * (log_rest - std::log(b / (a + b))) +
           log_scale(a, b);
  }

  static double log_scale(double a, double b) {
    return std::log(a * (b / (a + b))) + log_peak(a) + log_peak(b) - log_peak(a + b);
  }

  Columnwise::Cell newton_step(const Columnwise::Cell& cell, std::span<const bool> frozen) const {
    const auto [a, b, unused] = cell;
    const double slope_a = frozen[0] ? 0 : log_value - digamma(a) + digamma(a + b);
    const double slope_b = frozen[1] ? 0 : log_rest - digamma(b) + digamma(a + b);
    const double curve_a = trigamma(a) - trigamma(a + b);
    const double curve_b = trigamma(b) - trigamma(a + b);
    const double cross = frozen[0] || frozen[1] ? 0 : trigamma(a + b);
    const double determinant = curve_a * curve_b - cross * cross;
    return {(curve_b * slope_a + cross * slope_b) / determinant,
            (curve_a * slope_b + cross * slope_a) / determinant};
  }

  /// Newton's method, with each step halved until it gains.
  Columnwise::Cell maximise(Columnwise::Cell cell, std::span<const bool> frozen) const {
    for (int iteration = 0; iteration < 100 && cell[0] + cell[1] < largest_sum * 2; ++iteration) {
      const Columnwise::Cell step = newton_step(cell, frozen);
      const Columnwise::Cell before = cell;
      for (int halvings = 0; halvings < 60 && cell == before; ++halvings) {
        const Columnwise::Cell trial{cell[0] + std::ldexp(step[0], -halvings),
                                     cell[1] + std::ldexp(step[1], -halvings)};
        if (trial == cell) break;
        if (trial[0] > 0 && trial[1] > 0 && (*this)(trial) > (*this)(cell)) cell = trial;
      }
      if (std::abs(cell[0] / before[0] - 1) + std::abs(cell[1] / before[1] - 1) < 1e-8) break;
    }
    return cell;
  }
};

class Beta final : public Columnwise {
 public:
  explicit Beta(Description description)
      : Columnwise(std::move(description),
                   {{"alphas", Domain::positive}, {"betas", Domain::positive}}) {
    prepare(kernels::Density::beta, [](const Cell& cell) {
      const auto [a, b, unused] = cell;
      return kernels::Coefficients{
          a, b, a + b, std::log(a / (a + b)), std::log(b / (a + b)), Objective::log_scale(a, b)};
    });
  }

 private:
  Cell estimate(const Cell& cell, const Evidence& evidence) const override {
    const Objective objective{evidence.sums[1] / evidence.sums[0],
                              evidence.sums[2] / evidence.sums[0]};
    const Cell best = objective.maximise(cell, evidence.frozen);
    // The floor is on the variance that the same concentration would give at a mean of 1/2.
    const double most = 1 / std::max(4 * evidence.variance_floor, 1 / largest_sum);
    const double shrink = most / (best[0] + best[1]);
    if (shrink >= 1 || evidence.frozen[0] || evidence.frozen[1]) return best;
    const Cell floored{best[0] * shrink, best[1] * shrink};
    const bool allowed = cell[0] + cell[1] <= most * (1 + 1e-12);
    return allowed && objective(cell) > objective(floored) ? cell : floored;
  }

  double draw(const Cell& cell, Random& random) const override {
    return std::min(beta_variate(cell[0], cell[1], random), open_unit_support.most);
  }

  double cell_cdf(const Cell& cell, double value) const override {
    return beta_cdf(cell[0], cell[1], value / (1 - value));
  }

  Moments cell_moments(const Cell& cell) const override {
    const double total = cell[0] + cell[1];
    return {cell[0] / total, cell[0] / total * (cell[1] / total) / (total + 1)};
  }
};

double blank_concentration(const ColumnSummary& column) {
  return std::clamp(column.mean * (1 - column.mean) / column.variance - 1, 0.1, largest_sum);
}

std::vector<Parameter> blank_beta(const Outline& outline) {
  return {outline.table("alphas",
                        [](const ColumnSummary& column) {
                          return column.typical() * blank_concentration(column);
                        }),
          outline.table("betas", [](const ColumnSummary& column) {
            return std::max(1 - column.mean, 1e-16) * blank_concentration(column);
          })};
}

}  // namespace

extern const Family beta_family{"beta", construct<Beta>, blank_beta, open_unit_support};

}  // namespace onegin
