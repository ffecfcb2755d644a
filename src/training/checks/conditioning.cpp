#include "training/checks/conditioning.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace onegin::training {
namespace {

bool is_conditional(const Emissions& emissions) {
  return emissions.lags() > 0 || emissions.regressors() > 0;
}

}  // namespace

void lower_floors(const Hmm& model, const Sequences& data, std::span<double> floors) {
  // A floor is about the first share of a variance. Below the second share of the floor that it
  // replaces, what the inputs leave is rounding.
  constexpr double share = 1e-6;
  constexpr double rounding = 1e-8;
  if (floors.empty() || !is_conditional(*model.emissions())) return;
  const EmissionsPtr fitted = model.reestimate(model.statistics(data, {1})).emissions();
  for (std::size_t column = 0; column + fitted->regressors() < fitted->columns(); ++column) {
    double variance = 0;
    for (std::size_t state = 0; state < fitted->states(); ++state) {
      variance = std::max(variance, fitted->moments(state, column).variance);
    }
    floors[column] = std::clamp(share * variance, rounding * floors[column], floors[column]);
  }
}

std::vector<std::string> missing_input_warnings(const Emissions& emissions, const Sequences& data) {
  if (!is_conditional(emissions)) return {};
  const std::size_t modelled = emissions.columns() - emissions.regressors();
  const auto gaps = [&](std::size_t row, std::size_t first, std::size_t end) {
    std::size_t count = 0;
    for (; first < end; ++first) count += std::isnan(data.value(row, first)) ? 1 : 0;
    return count;
  };
  std::size_t lost = 0;
  for (std::size_t sequence = 0; sequence < data.count(); ++sequence) {
    const std::size_t opened = data.offsets()[sequence] + emissions.lags();
    std::size_t clear = 0;  // The first row whose lags are all known.
    for (auto row = data.offsets()[sequence]; row < data.offsets()[sequence + 1]; ++row) {
      const std::size_t own = gaps(row, 0, modelled);
      const bool lacking = row < clear || gaps(row, modelled, emissions.columns()) > 0;
      if (row >= opened && own < modelled && lacking) ++lost;
      if (own > 0) clear = row + emissions.lags() + 1;
    }
  }
  if (lost == 0) return {};
  return {
      fmt::format("a lag or a regressor is missing in {} of the rows, which are therefore "
                  "conditioned on and not modelled",
                  lost)};
}

}  // namespace onegin::training
