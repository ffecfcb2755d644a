#include <algorithm>
#include <array>
#include <cmath>

#include "base/moments.hpp"
#include "base/scratch.hpp"
#include "emissions/conjugate/conjugates.hpp"
#include "emissions/families/normal_blocks.hpp"
#include "emissions/registry.hpp"
#include "emissions/slots.hpp"
#include "kernels/densities.hpp"
#include "kernels/mixture.hpp"

namespace onegin {
namespace {

/// A diagonal Gaussian of the logarithms.
class LogNormal final : public Emissions {
 public:
  explicit LogNormal(Description description)
      : description_(conform(std::move(description),
                             {{"log_means", Domain::real}, {"log_variances", Domain::positive}})),
        normal_(gaussian(table(0), table(1))) {}

  std::size_t states() const override { return description_.parameters[0].shape[0]; }
  std::size_t columns() const override { return description_.parameters[0].shape[1]; }
  Description describe() const override { return description_; }

  std::string objection(std::size_t /*column*/, double value) const override {
    return positive_support.objection(value);
  }

  bool log_likelihoods(const Tiles& rows, double* out) const override {
    if (!kernels::all_within(rows, positive_support.least, positive_support.most, false))
      return false;
    const Logs logs(rows);
    normal_->log_likelihoods(logs.tiles, out);
    for (std::size_t state = 0; state < states(); ++state) {
      kernels::add_to_state(logs.totals.span(), -1, state, states(), out);
    }
    return true;
  }

  std::vector<Section> statistics_layout() const override { return normal_->statistics_layout(); }

  void accumulate(const Tiles& rows, const double* weights,
                  std::span<double> statistics) const override {
    normal_->accumulate(Logs(rows).tiles, weights, statistics);
  }

  EmissionsPtr reestimate(std::span<const double> statistics,
                          const Estimation& estimation) const override {
    Estimation of_logs{estimation.priors, estimation.frozen};
    for (std::size_t column = 0; column < columns(); ++column) {
      const double mean = column_mean(statistics, column);
      const double relative = variance_floor(estimation, column, columns()) / mean / mean;
      of_logs.variance_floors.push_back(std::isfinite(relative) ? std::log1p(relative) : 0);
    }
    return construct<LogNormal>(estimate_normal(description_, statistics, of_logs));
  }

  double log_prior(const Estimation& estimation) const override {
    return log_normal_prior(description_, estimation);
  }

  void sample(std::size_t state, Random& random, std::span<double> row) const override {
    normal_->sample(state, random, row);
    for (double& value : row) value = std::exp(value);
  }

  double cdf(std::size_t state, std::size_t column, double value) const override {
    return value > 0 ? normal_->cdf(state, column, std::log(value)) : 0;
  }

  Moments moments(std::size_t state, std::size_t column) const override {
    const Moments of_logs = normal_->moments(state, column);
    const double mean = std::exp(of_logs.mean + of_logs.variance / 2);
    return {mean, mean * mean * std::expm1(of_logs.variance)};
  }

 private:
  struct Logs {
    explicit Logs(const Tiles& rows)
        : values(rows.count * rows.columns * lanes),
          totals(rows.count * lanes),
          tiles{values.data(), rows.count, rows.columns, rows.columns * lanes, rows.missing} {
      kernels::take_logs(rows, values.data(), totals.data());
    }

    Scratch<> values;
    Scratch<> totals;
    Tiles tiles;
  };

  /// Of one log-normal fitted to the whole column. It is the same in every iteration, and so is the
  /// floor that it carries over to the logs.
  double column_mean(std::span<const double> statistics, std::size_t column) const {
    std::array<double, 3> pooled{};
    for (std::size_t state = 0; state < states(); ++state) {
      merge_moments(1, &statistics[(state * columns() + column) * pooled.size()], pooled.data());
    }
    return std::exp(pooled[1] + pooled[2] / pooled[0] / 2);
  }

  Matrix table(std::size_t slot) const {
    return {states(), columns(), description_.parameters[slot].values};
  }

  Description description_;
  EmissionsPtr normal_;
};

double blank_variance(const ColumnSummary& column) {
  return std::clamp(std::log1p(column.variance / column.typical() / column.typical()), 1e-30,
                    100.0);
}

std::vector<Parameter> blank_log_normal(const Outline& outline) {
  return {outline.table("log_means",
                        [](const ColumnSummary& column) {
                          return std::log(column.typical()) - blank_variance(column) / 2;
                        }),
          outline.table("log_variances", blank_variance)};
}

}  // namespace

extern const Family log_normal_family{"log-normal", construct<LogNormal>, blank_log_normal,
                                      positive_support, normal_conjugate};

}  // namespace onegin
