#pragma once

#include <cstddef>

#include "onegin/emissions.hpp"

namespace onegin {

/// The base of the families that rearrange the states of one other set of emissions.
class Composite : public Emissions {
 public:
  std::size_t columns() const final { return inner_->columns(); }
  std::size_t lags() const final { return inner_->lags(); }
  std::size_t regressors() const final { return inner_->regressors(); }
  Description describe() const override;
  std::string objection(std::size_t column, double value) const final;
  std::vector<Section> statistics_layout() const override;
  double log_prior(const Estimation& estimation) const override;

 protected:
  /// `own` is checked, and has no parts.
  Composite(Description own, EmissionsPtr inner);

  const Description& own() const { return own_; }
  const Emissions& inner() const { return *inner_; }
  Estimation inner_estimation(const Estimation& estimation) const;

 private:
  Description own_;
  EmissionsPtr inner_;
};

/// Removes the one part of a composite's description, and builds it.
EmissionsPtr take_only_part(Description& description);

}  // namespace onegin
