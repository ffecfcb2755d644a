#include "models/structures/registry.hpp"

#include <array>
#include <string>
#include <utility>

#include "base/fail.hpp"
#include "base/moments.hpp"
#include "emissions/description.hpp"
#include "emissions/estimation.hpp"
#include "models/sampling.hpp"

namespace onegin {

extern const StructureFamily order_family, covariates_family, durations_family, chains_family,
    mean_adjusted_family;

namespace {

constexpr std::array families{&order_family, &covariates_family, &durations_family, &chains_family,
                              &mean_adjusted_family};

const StructureFamily& find_structure(std::string_view name) {
  std::string known;
  for (const StructureFamily* family : families) {
    if (family->name == name) return *family;
    known += fmt::format("{}{}", known.empty() ? "" : ", ", family->name);
  }
  fail("there is no structure \"{}\"; choose from {}", name, known);
}

/// Replaces each state in a history, which is one of `size`.
std::size_t renumber(std::size_t history, std::size_t size, std::span<const std::size_t> order) {
  std::size_t result = 0;
  for (std::size_t place = 1; place < size; place *= order.size()) {
    result += order[history / place % order.size()] * place;
  }
  return result;
}

std::vector<double> reordered_values(const Parameter& parameter, std::string_view axes,
                                     std::span<const std::size_t> order) {
  std::vector<double> values(parameter.values.size());
  for (std::size_t index = 0; index < values.size(); ++index) {
    std::size_t source = 0;
    for (std::size_t axis = axes.size(), stride = 1; axis-- > 0; stride *= parameter.shape[axis]) {
      const std::size_t size = parameter.shape[axis];
      const std::size_t place = index / stride % size;
      const bool of_states = axes[axis] == 'K' || axes[axis] == 'H';
      source += (of_states ? renumber(place, size, order) : place) * stride;
    }
    values[index] = parameter.values[source];
  }
  return values;
}

}  // namespace

std::size_t Structure::free_parameters(const Estimation& estimation) const {
  return onegin::free_parameters(description_, estimation);
}

Hmm Structure::reestimate(const Hmm& model, const Statistics& statistics,
                          const Estimation& estimation) const {
  Description next = description_;
  estimate_from_counts(counts(model.expansion(), statistics), estimation, next);
  return model.with(make_structure(next), reestimate_emissions(model, statistics, estimation));
}

std::size_t Structure::draw(const Expansion& expansion, std::size_t from,
                            std::span<const double> /*covariates*/, Random& random) const {
  return draw_next(expansion.transitions, from, random);
}

StructurePtr make_structure(const Description& description) {
  const StructureFamily& family = find_structure(description.family);
  return family.make(family.slots.size() == 0 ? description
                                              : conform(description, family.slots, "structures"));
}

Parameter to_parameter(std::string_view name, std::span<const double> values) {
  return {std::string(name), {values.size()}, {values.begin(), values.end()}};
}

const std::vector<double>& values_of(const Description& description, std::string_view name) {
  return find_parameter(description, name)->values;
}

std::vector<double>& values_of(Description& description, std::string_view name) {
  const auto index = find_parameter(description, name) - description.parameters.data();
  return description.parameters[index].values;
}

void require_room(double nodes, std::string_view model) {
  if (nodes <= max_states) return;
  fail("{} is too large to hold: it expands to {:.6g} states, and the limit is {}", model, nodes,
       max_states);
}

void estimate_from_counts(const Description& counts, const Estimation& estimation,
                          Description& description) {
  for (Parameter& parameter : description.parameters) {
    if (parameter.domain != Domain::distribution) continue;
    estimate_distributions(values_of(counts, parameter.name), estimation, parameter);
  }
  for (std::size_t part = 0; part < description.parts.size(); ++part) {
    estimate_from_counts(counts.parts[part], part_estimation(estimation, part, 0, 0, 0),
                         description.parts[part]);
  }
}

EmissionsPtr reestimate_emissions(const Hmm& model, const Statistics& statistics,
                                  const Estimation& estimation) {
  const Emissions& emissions = *model.emissions();
  const std::size_t size = layout_size(emissions.statistics_layout());
  Estimation own = estimation;
  if (own.variance_floors.size() == model.columns())
    own.variance_floors.resize(emissions.columns());
  return emissions.reestimate(std::span(statistics.emissions).first(size), own);
}

double log_structure_prior(const Description& description, const Estimation& estimation) {
  double total = 0;
  for (const Parameter& parameter : description.parameters) {
    if (parameter.domain == Domain::distribution) {
      total += log_dirichlet_prior(parameter, estimation);
    }
  }
  for (std::size_t part = 0; part < description.parts.size(); ++part) {
    total +=
        log_structure_prior(description.parts[part], part_estimation(estimation, part, 0, 0, 0));
  }
  return total;
}

StructurePtr reordered(const Structure& structure, std::span<const std::size_t> order) {
  Description description = structure.describe();
  for (const Slot& slot : find_structure(description.family).slots) {
    if (const Parameter* parameter = find_parameter(description, slot.name)) {
      values_of(description, slot.name) = reordered_values(*parameter, slot.axes, order);
    }
  }
  return make_structure(description);
}

}  // namespace onegin
