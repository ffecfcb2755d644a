#include "onegin/emissions.hpp"

#include <fmt/core.h>

#include <cmath>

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

}  // namespace onegin
