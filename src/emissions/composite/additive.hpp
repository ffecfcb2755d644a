#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "onegin/emissions.hpp"

namespace onegin {

/// Gaussian emissions of several hidden chains: the mean is a baseline plus an effect for each
/// chain that is not in its state 0. There are E effects and D columns.
class Additive final : public Emissions {
 public:
  explicit Additive(Description description);

  std::size_t states() const override { return states_; }
  std::size_t columns() const override { return baseline().size(); }
  Description describe() const override { return description_; }
  bool log_likelihoods(const Tiles& rows, double* out) const override;
  std::vector<Section> statistics_layout() const override;
  void accumulate(const Tiles& rows, const double* weights,
                  std::span<double> statistics) const override;
  EmissionsPtr reestimate(std::span<const double> statistics,
                          const Estimation& estimation) const override;
  void sample(std::size_t state, Random& random, std::span<double> row) const override;
  double cdf(std::size_t state, std::size_t column, double value) const override;
  Moments moments(std::size_t state, std::size_t column) const override;

  const std::vector<std::size_t>& sizes() const { return sizes_; }
  const std::vector<double>& baseline() const { return description_.parameters[1].values; }
  const std::vector<double>& effects() const { return description_.parameters[2].values; }
  const std::vector<double>& covariance() const { return description_.parameters[3].values; }

  /// The M-step, from one record of the centred moments of E + D values: 1 for each effect that is
  /// present and otherwise 0, and then a row's difference from its mean under these emissions.
  EmissionsPtr regress(std::span<const double> record, const Estimation& estimation) const;

 private:
  std::size_t count_effects() const { return effects().size() / columns(); }
  /// The effects that are present in a state.
  std::vector<std::size_t> present(std::size_t state) const;
  std::vector<double> mean(std::size_t state) const;
  const Emissions& combined() const;

  Description description_;
  std::vector<std::size_t> sizes_;
  std::size_t states_;
  EmissionsPtr noise_;     ///< One state of mean zero.
  EmissionsPtr combined_;  ///< A Gaussian for each state, unless they are too many.
};

}  // namespace onegin
