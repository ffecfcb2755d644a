#include "emissions/estimation.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/fail.hpp"
#include "base/scratch.hpp"

namespace onegin {
namespace {

/// How many elements each of `given` values stands for.
std::size_t repeat_of(std::string_view kind, std::string_view name, std::size_t given,
                      std::size_t rows, std::size_t size) {
  if (given != 1 && given != rows && given != size) {
    fail("the {} \"{}\" has {} values; give 1 or {}", kind, name, given, size);
  }
  return size / given;
}

template <class Map>
Map entries_for_part(const Map& all, std::size_t index) {
  Map chosen;
  for (const auto& [name, values] : all) {
    const std::string prefix = std::to_string(index) + '.';
    if (name.starts_with(prefix)) {
      chosen[name.substr(prefix.size())] = values;
    } else if (name.find('.') == std::string::npos) {
      chosen.emplace(name, values);
    }
  }
  return chosen;
}

Prior concentrations_of(const Parameter& table, const Estimation& estimation) {
  return {estimation.priors, table.name, table.shape[0], table.values.size(), 1};
}

}  // namespace

Prior::Prior(const Hyperparameters& priors, const std::string& name, std::size_t rows,
             std::size_t size, double flat, Domain domain)
    : flat_(flat) {
  const auto found = priors.find(name);
  if (found == priors.end()) return;
  values_ = found->second;
  repeat_ = repeat_of("prior", name, values_.size(), rows, size);
  for (const double value : values_) {
    if (!std::isfinite(value)) fail("the prior \"{}\" holds {}; it must be finite", name, value);
    if (value < 0 && domain != Domain::real) {
      fail("the prior \"{}\" holds {}; it must not be negative", name, value);
    }
  }
}

Frozen::Frozen(const Estimation& estimation, const Parameter& parameter) {
  const auto found = estimation.frozen.find(parameter.name);
  if (found == estimation.frozen.end()) return;
  flags_ = &found->second;
  const std::size_t rows = parameter.shape.empty() ? 1 : parameter.shape[0];
  repeat_ =
      repeat_of("frozen parameter", parameter.name, flags_->size(), rows, parameter.values.size());
}

double variance_floor(const Estimation& estimation, std::size_t column, std::size_t columns) {
  const std::vector<double>& floors = estimation.variance_floors;
  if (floors.empty()) return 0;
  const double floor =
      floors[column / repeat_of("option", "variance_floors", floors.size(), 1, columns)];
  if (!std::isfinite(floor) || floor < 0)
    fail("a variance floor is {}; it must be finite and not negative", floor);
  return floor;
}

Estimation part_estimation(const Estimation& estimation, std::size_t index, std::size_t first,
                           std::size_t width, std::size_t columns) {
  Estimation part{entries_for_part(estimation.priors, index),
                  entries_for_part(estimation.frozen, index)};
  for (std::size_t column = first; column < first + width; ++column) {
    part.variance_floors.push_back(variance_floor(estimation, column, columns));
  }
  return part;
}

Hyperparameters part_hyperparameters(const Hyperparameters& all, std::size_t index) {
  return entries_for_part(all, index);
}

void estimate_distributions(std::span<const double> counts, const Estimation& estimation,
                            Parameter& table, std::span<const std::size_t> offsets) {
  const Prior concentrations = concentrations_of(table, estimation);
  const Frozen frozen(estimation, table);
  const Scratch modes(table.shape.back());
  for (std::size_t first = 0, width = 0, next = 1; first < counts.size(); first += width, ++next) {
    width = offsets.empty() ? table.shape.back() : offsets[next] - first;
    double* row = &table.values[first];
    double total = 0;
    double room = 1;
    for (std::size_t index = 0; index < width; ++index) {
      const bool fixed = row[index] == 0 || frozen[first + index];
      const double mode = counts[first + index] + (concentrations[first + index] - 1);
      modes[index] = fixed ? 0 : std::max(mode, 0.0);
      total += modes[index];
      if (fixed) room -= row[index];
    }
    if (total < least_weight || room <= 0) continue;
    for (std::size_t index = 0; index < width; ++index) {
      if (!frozen[first + index]) row[index] = room * (modes[index] / total);
    }
  }
}

double log_dirichlet_prior(const Parameter& table, const Estimation& estimation) {
  const Prior concentrations = concentrations_of(table, estimation);
  double total = 0;
  for (std::size_t index = 0; concentrations.given() && index < table.values.size(); ++index) {
    const double value = table.values[index];
    if (value > 0) total += (concentrations[index] - 1) * std::log(value);
  }
  return total;
}

double log_rate_prior(const Parameter& rates, const Estimation& estimation) {
  const Prior events(estimation.priors, "events", rates.shape[0], rates.values.size(), 0);
  const Prior exposure(estimation.priors, "exposure", rates.shape[0], rates.values.size(), 0);
  double total = 0;
  for (std::size_t index = 0; index < rates.values.size(); ++index) {
    const double rate = rates.values[index];
    if (rate > 0) total += events[index] * std::log(rate) - exposure[index] * rate;
  }
  return total;
}

}  // namespace onegin
