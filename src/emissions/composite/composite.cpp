#include "emissions/composite/composite.hpp"

#include <utility>

#include "base/fail.hpp"
#include "emissions/estimation.hpp"
#include "onegin/families.hpp"

namespace onegin {

Composite::Composite(Description own, EmissionsPtr inner)
    : own_(std::move(own)), inner_(std::move(inner)) {
  if (inner_ == nullptr) fail("{} emissions need other emissions to build on", own_.family);
}

Description Composite::describe() const {
  return {own_.family, own_.parameters, {inner_->describe()}};
}

std::string Composite::objection(std::size_t column, double value) const {
  return inner_->objection(column, value);
}

std::vector<Section> Composite::statistics_layout() const { return inner_->statistics_layout(); }

double Composite::log_prior(const Estimation& estimation) const {
  return inner_->log_prior(inner_estimation(estimation));
}

Estimation Composite::inner_estimation(const Estimation& estimation) const {
  return part_estimation(estimation, 0, 0, columns(), columns());
}

EmissionsPtr take_only_part(Description& description) {
  if (description.parts.size() != 1) {
    fail("{} emissions have 1 part, not {}", description.family, description.parts.size());
  }
  return make_emissions(std::exchange(description.parts, {})[0]);
}

}  // namespace onegin
