#include "io/summary/uncertainty.hpp"

#include <fmt/core.h>

#include <cmath>
#include <vector>

#include "io/summary/grid.hpp"

namespace onegin::io {
namespace {

/// Of one parameter; the JSON has them all.
constexpr std::size_t most_interval_rows = 100;

/// As in "transitions[0,1]". Axes of one element are left out.
std::string element_name(const Intervals& parameter, std::size_t element) {
  std::string indices;
  for (auto size = parameter.shape.rbegin(); size != parameter.shape.rend(); element /= *size++) {
    if (*size > 1)
      indices = fmt::format("{}{}{}", element % *size, indices.empty() ? "" : ",", indices);
  }
  return indices.empty() ? parameter.name : fmt::format("{}[{}]", parameter.name, indices);
}

void add_rows(Grid& grid, const Intervals& parameter) {
  std::size_t rows = 0;
  for (std::size_t element = 0; element < parameter.margins.size(); ++element) {
    const Margin& margin = parameter.margins[element];
    if (margin.basis == Basis::fixed || ++rows > most_interval_rows) continue;
    grid.add({element_name(parameter, element), rounded(margin.estimate),
              std::isnan(margin.standard_error) ? "" : rounded(margin.standard_error),
              rounded(margin.lower), rounded(margin.upper),
              std::isnan(margin.r_hat) ? std::string(name_of(margin.basis))
                                       : fmt::format("R-hat {:.3f}", margin.r_hat)});
  }
  if (rows > most_interval_rows) grid.add({fmt::format("... {} more", rows - most_interval_rows)});
}

std::string number_or_null(double value) {
  return std::isnan(value) ? "null" : json::number(value);
}

std::string margin_object(const Intervals& parameter, std::size_t element) {
  const Margin& margin = parameter.margins[element];
  return json::object({{"name", json::text(element_name(parameter, element))},
                       {"estimate", json::number(margin.estimate)},
                       {"standard_error", number_or_null(margin.standard_error)},
                       {"lower", json::number(margin.lower)},
                       {"upper", json::number(margin.upper)},
                       {"basis", json::text(name_of(margin.basis))},
                       {"r_hat", number_or_null(margin.r_hat)}},
                      json::Layout::one_line);
}

std::string belief_object(const Hyperparameters& belief) {
  json::Members members;
  for (const auto& [name, values] : belief) members.emplace_back(name, json::numbers(values));
  return json::object(members);
}

}  // namespace

std::string uncertainty_text(const Fit& fit) {
  const Uncertainty& uncertainty = fit.uncertainty;
  std::string text;
  if (!uncertainty.posterior.empty() && !fit.history.empty()) {
    text = fmt::format("\nVariational bound {:.4f}\n", fit.history.back());
  }
  if (uncertainty.intervals.empty()) return text;
  Grid grid;
  grid.add({"Parameter", "estimate", "standard error",
            fmt::format("{:.6g}%", 50 * (1 - uncertainty.level)),
            fmt::format("{:.6g}%", 50 * (1 + uncertainty.level))});
  for (const Intervals& parameter : uncertainty.intervals) add_rows(grid, parameter);
  return text + '\n' + grid.text();
}

json::Members uncertainty_members(const Uncertainty& uncertainty) {
  json::Members members;
  if (!uncertainty.priors.empty())
    members.emplace_back("priors", belief_object(uncertainty.priors));
  if (!uncertainty.posterior.empty()) {
    members.emplace_back("posterior", belief_object(uncertainty.posterior));
  }
  if (uncertainty.intervals.empty()) return members;
  std::vector<std::string> margins;
  for (const Intervals& parameter : uncertainty.intervals) {
    for (std::size_t element = 0; element < parameter.margins.size(); ++element) {
      margins.push_back(margin_object(parameter, element));
    }
  }
  members.emplace_back("level", json::number(uncertainty.level));
  members.emplace_back("intervals", json::list(margins));
  return members;
}

}  // namespace onegin::io
