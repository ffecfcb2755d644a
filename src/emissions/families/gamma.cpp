#include <algorithm>
#include <cmath>

#include "base/special.hpp"
#include "base/variates.hpp"
#include "emissions/families/columnwise.hpp"

namespace onegin {
namespace {

constexpr double least_shape = 1e-6;

/// Beyond this, the sums that determine a shape have no digits left.
constexpr double largest_shape = 1e12;

class Gamma final : public Columnwise {
 public:
  explicit Gamma(Description description)
      : Columnwise(std::move(description), {{"means", Domain::positive},
                                            {"shapes", Domain::positive},
                                            {"zeros", Domain::probability, "KD", true}}) {
    if (!has(2)) restrict_support(positive_support);
    prepare(kernels::Density::gamma, [](const Cell& cell) {
      const auto [mean, shape, zeros] = cell;
      return kernels::Coefficients{shape, shape / mean, std::log(mean),
                                   std::log1p(-zeros) + std::log(shape) + log_peak(shape),
                                   std::log(zeros)};
    });
  }

 private:
  Cell estimate(const Cell& cell, const Evidence& evidence) const override {
    const double positive = evidence.sums[3];
    const double zeros = std::max(1 - positive / evidence.sums[0], 0.0);
    const double average = evidence.sums[1] / positive;
    if (positive < least_weight || !std::isnormal(average)) return {cell[0], cell[1], zeros};
    const double mean = evidence.frozen[0] ? cell[0] : average;
    const double spread = std::log(mean) - evidence.sums[2] / positive + (average / mean - 1);
    const double shape =
        find_crossing([&](double trial) { return log_minus_digamma(trial) - spread; }, least_shape,
                      largest_shape);
    return {mean, std::min(shape, shape_at_floor(evidence)), zeros};
  }

  /// The shape that gives the least variance at the mean of the whole column. That mean is the same
  /// in every iteration, and the limit does not bind on a state merely for its small scale.
  double shape_at_floor(const Evidence& evidence) const {
    if (evidence.variance_floor == 0) return largest_shape;
    double total = 0;
    double weight = 0;
    for (std::size_t index = evidence.index % columns(); index < cells(); index += columns()) {
      total += evidence.statistics[index * kernels::sums_per_cell + 1];
      weight += evidence.statistics[index * kernels::sums_per_cell + 3];
    }
    return std::max(total / weight / evidence.variance_floor * (total / weight), least_shape);
  }

  double draw(const Cell& cell, Random& random) const override {
    if (random.uniform() < cell[2]) return 0;
    return std::max(gamma_variate(cell[1], random) / cell[1] * cell[0], positive_support.least);
  }

  double cell_cdf(const Cell& cell, double value) const override {
    return cell[2] + (1 - cell[2]) * gamma_cdf(cell[1], value / cell[0] * cell[1]);
  }

  Moments cell_moments(const Cell& cell) const override {
    const double mean = (1 - cell[2]) * cell[0];
    return {mean, mean * cell[0] * (1 / cell[1] + cell[2])};
  }
};

std::vector<Parameter> blank_gamma(const Outline& outline) {
  std::vector parameters{
      outline.table("means", [](const ColumnSummary& column) { return column.typical(); }),
      outline.table("shapes", [](const ColumnSummary& column) {
        return std::clamp(column.typical() / column.variance * column.typical(), 1e-3,
                          largest_shape);
      })};
  if (outline.columns[0].zeros > 0) {
    parameters.push_back(outline.table(
        "zeros", [](const ColumnSummary& column) { return std::min(column.zeros, 0.99); }));
  }
  return parameters;
}

}  // namespace

// Each column is its own part, so that only those with zeros pay for the parameter.
extern const Family gamma_family{
    "gamma", construct<Gamma>, blank_gamma, non_negative_support, nullptr, false};

}  // namespace onegin
