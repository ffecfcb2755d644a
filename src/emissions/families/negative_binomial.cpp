#include <algorithm>
#include <cmath>

#include "base/special.hpp"
#include "base/variates.hpp"
#include "emissions/families/columnwise.hpp"
#include "emissions/families/log_sum_bounds.hpp"

namespace onegin {
namespace {

/// A size that is as good as infinite: the counts are all but Poisson.
double largest_size(const Columnwise::Cell& cell) { return 1e5 * std::max(cell[0], 1.0); }

/// Where the search for a size begins. Beyond the largest, the likelihood is too flat to climb.
double working_size(const Columnwise::Cell& cell) { return std::min(cell[1], largest_size(cell)); }

class NegativeBinomial final : public Columnwise {
 public:
  explicit NegativeBinomial(Description description)
      : Columnwise(std::move(description),
                   {{"means", Domain::non_negative}, {"sizes", Domain::positive}}) {
    prepare(kernels::Density::negative_binomial, [](const Cell& cell) {
      const auto [mean, size, unused] = cell;
      const double total = size + mean;
      return kernels::Coefficients{size,
                                   size / total,
                                   mean / total,
                                   std::log(total),
                                   std::log(mean / total),
                                   std::log(size) + log_peak(size),
                                   working_size(cell)};
    });
  }

 private:
  /// The likelihood depends on the size through a sum of log(size + j), over the j below each
  /// count. No fixed statistics give that sum, so this maximises a lower bound.
  Cell estimate(const Cell& cell, const Evidence& evidence) const override {
    const double weight = evidence.sums[0];
    const double events = evidence.sums[1];
    const double mean = evidence.frozen[0] ? cell[0] : events / weight;
    const double before = working_size(cell);
    if (events < least_weight) return {mean, cell[1]};
    const LogSumBounds sum(events, evidence.sums[2], evidence.sums[3]);
    const auto gain = [&](double size) {
      return sum.lower(size / before - 1) - events * std::log1p((size - before) / (before + mean)) -
             weight * size * std::log1p(mean / size);
    };
    const double size =
        find_peak(gain, before, before / 100, std::min(before * 100, largest_size(cell)));
    return {mean, size == before ? cell[1] : size};
  }

  double draw(const Cell& cell, Random& random) const override {
    return poisson_variate(gamma_variate(cell[1], random) / cell[1] * cell[0], random);
  }

  double cell_cdf(const Cell& cell, double value) const override {
    return beta_cdf(cell[1], value + 1, cell[1] / cell[0]);
  }

  Moments cell_moments(const Cell& cell) const override {
    return {cell[0], cell[0] * (1 + cell[0] / cell[1])};
  }
};

std::vector<Parameter> blank_negative_binomial(const Outline& outline) {
  return {outline.table("means", [](const ColumnSummary& column) { return column.typical(); }),
          outline.table("sizes", [](const ColumnSummary& column) {
            const double mean = column.typical();
            return mean * mean / std::max(column.variance - mean, mean / 10);
          })};
}

}  // namespace

extern const Family negative_binomial_family{"negative-binomial", construct<NegativeBinomial>,
                                             blank_negative_binomial, count_support};

}  // namespace onegin
