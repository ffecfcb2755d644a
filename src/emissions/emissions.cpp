#include "onegin/emissions.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/fail.hpp"
#include "kernels/exponentiate.hpp"

namespace onegin {

std::string Emissions::objection(std::size_t /*column*/, double value) const {
  return std::isinf(value) ? fmt::format("{} is not a finite number", value) : "";
}

bool Emissions::likelihoods(const Tiles& rows, double* out, double* offsets) const {
  if (!log_likelihoods(rows, out)) return false;
  kernels::exponentiate(out, rows.count, states(), offsets);
  return true;
}

double Emissions::log_prior(const Estimation& /*estimation*/) const { return 0; }

double Emissions::cdf(std::size_t /*state*/, std::size_t /*column*/, double /*value*/) const {
  fail("{} emissions have no distribution function", describe().family);
}

Moments Emissions::moments(std::size_t /*state*/, std::size_t /*column*/) const {
  fail("{} emissions have no mean or variance", describe().family);
}

}  // namespace onegin
