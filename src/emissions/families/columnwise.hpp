#pragma once

#include <array>
#include <cstddef>
#include <initializer_list>
#include <span>
#include <vector>

#include "emissions/estimation.hpp"
#include "emissions/registry.hpp"
#include "emissions/slots.hpp"
#include "kernels/densities.hpp"
#include "onegin/random.hpp"

namespace onegin {

/// The base of the families whose columns are independent given the state. Each parameter is a
/// K x D table, and a family says only what happens in one cell of it.
class Columnwise : public Emissions {
 public:
  /// A cell's parameters, in the order of the family's slots; an absent one is 0.
  using Cell = std::array<double, 3>;

  std::size_t states() const final { return description_.parameters[0].shape[0]; }
  std::size_t columns() const final { return description_.parameters[0].shape[1]; }
  Description describe() const final { return description_; }
  std::string objection(std::size_t column, double value) const final;
  bool log_likelihoods(const Tiles& rows, double* out) const final;
  std::vector<Section> statistics_layout() const override;
  void accumulate(const Tiles& rows, const double* weights,
                  std::span<double> statistics) const override;
  EmissionsPtr reestimate(std::span<const double> statistics,
                          const Estimation& estimation) const final;
  void sample(std::size_t state, Random& random, std::span<double> row) const final;
  double cdf(std::size_t state, std::size_t column, double value) const final;
  Moments moments(std::size_t state, std::size_t column) const final;

 protected:
  /// What the M-step of one cell works from.
  struct Evidence {
    std::size_t index;   ///< Of the cell.
    const double* sums;  ///< The weight, and the weighted sums of the density's features.
    std::span<const double> statistics;  ///< Of all cells.
    const Hyperparameters& priors;
    std::array<bool, 3> frozen;
    double variance_floor;
  };

  Columnwise(Description description, std::initializer_list<Slot> slots);

  /// Ends construction. `coefficients` gives what `density` needs of a Cell.
  void prepare(kernels::Density density, kernels::Coefficients (*coefficients)(const Cell&));
  void restrict_support(const Support& support) { support_ = support; }

  const Parameter& parameter(std::size_t slot) const { return description_.parameters[slot]; }
  bool has(std::size_t slot) const { return slot < description_.parameters.size(); }
  std::size_t cells() const { return description_.parameters[0].values.size(); }
  Cell cell(std::size_t index) const;
  kernels::Densities densities() const { return {density_, states(), coefficients_.data()}; }
  Prior prior(const Hyperparameters& priors, const std::string& name, double flat) const {
    return {priors, name, states(), cells(), flat};
  }

  /// The best parameters, given those that are frozen. What it returns for those is ignored.
  virtual Cell estimate(const Cell& cell, const Evidence& evidence) const = 0;
  virtual double draw(const Cell& cell, Random& random) const = 0;
  virtual double cell_cdf(const Cell& cell, double value) const = 0;
  virtual Moments cell_moments(const Cell& cell) const = 0;

 private:
  Description description_;
  const Family& family_;
  Support support_;
  kernels::Density density_{};
  std::vector<kernels::Coefficients> coefficients_;
};

}  // namespace onegin
