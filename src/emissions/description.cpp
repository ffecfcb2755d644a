#include "emissions/description.hpp"

#include "emissions/estimation.hpp"
#include "emissions/registry.hpp"
#include "emissions/slots.hpp"

namespace onegin {
namespace {

std::size_t free_elements(const Parameter& parameter, const Estimation& estimation) {
  if (parameter.domain == Domain::constant || parameter.values.empty()) return 0;
  const Frozen frozen(estimation, parameter);
  const std::size_t width = parameter.shape.empty() ? 1 : parameter.shape.back();
  const bool distribution = parameter.domain == Domain::distribution;
  std::size_t total = 0;
  for (std::size_t first = 0; first < parameter.values.size(); first += width) {
    const bool triangle = parameter.domain == Domain::covariance;
    const std::size_t end = first + (triangle ? first / width % width + 1 : width);
    std::size_t free = 0;
    for (std::size_t index = first; index < end; ++index) {
      if (!frozen[index] && !(distribution && parameter.values[index] == 0)) ++free;
    }
    total += distribution && free > 0 ? free - 1 : free;
  }
  return total;
}

Parameter select_rows(const Parameter& parameter, std::span<const std::size_t> rows) {
  Parameter selected{parameter.name, parameter.shape, {}, parameter.domain, parameter.per_state};
  selected.shape[0] = rows.size();
  const std::size_t width = parameter.values.size() / parameter.shape[0];
  for (const std::size_t row : rows) {
    const auto values = std::span(parameter.values).subspan(row * width, width);
    selected.values.insert(selected.values.end(), values.begin(), values.end());
  }
  return selected;
}

/// For covariances that runs of states share. If the selection breaks the runs, each state gets its
/// own copy.
Parameter select_groups(const Parameter& parameter, std::size_t count,
                        std::span<const std::size_t> states) {
  const std::size_t share = count / parameter.shape[0];
  std::vector<std::size_t> groups;
  std::vector<std::size_t> runs;
  bool intact = states.size() % share == 0;
  for (const std::size_t state : states) {
    if (groups.size() % share == 0) runs.push_back(state / share);
    groups.push_back(state / share);
    intact = intact && groups.back() == runs.back();
  }
  return select_rows(parameter, intact ? runs : groups);
}

/// Whether `knows` holds for a part that `name` reaches, under the name that it has there.
bool in_any_part(const Description& description, const std::string& name,
                 bool (*knows)(const Description&, const std::string&)) {
  for (std::size_t index = 0; index < description.parts.size(); ++index) {
    const Hyperparameters reaching = part_hyperparameters({{name, {}}}, index);
    if (!reaching.empty() && knows(description.parts[index], reaching.begin()->first)) return true;
  }
  return false;
}

}  // namespace

std::size_t free_parameters(const Description& description, const Estimation& estimation) {
  std::size_t total = 0;
  for (const Parameter& parameter : description.parameters) {
    total += free_elements(parameter, estimation);
  }
  for (std::size_t index = 0; index < description.parts.size(); ++index) {
    total += free_parameters(description.parts[index], part_estimation(estimation, index, 0, 0, 0));
  }
  return total;
}

bool has_parameter(const Description& description, const std::string& name) {
  return find_parameter(description, name) != nullptr ||
         in_any_part(description, name, has_parameter);
}

bool takes_prior(const Description& description, const std::string& name) {
  if (description.family == "lagged-categorical") return name == "probabilities";
  if (!description.parts.empty()) {
    return (description.family == "mixture" && name == "weights") ||
           in_any_part(description, name, takes_prior);
  }
  const Family* family = look_up_family(description.family);
  return family != nullptr && family->conjugate != nullptr &&
         family->conjugate(description)->prior_around(1).contains(name);
}

Description select_states(const Description& description, std::size_t count,
                          std::span<const std::size_t> states) {
  Description selected{description.family};
  for (const Parameter& parameter : description.parameters) {
    if (parameter.per_state) {
      selected.parameters.push_back(select_rows(parameter, states));
    } else if (parameter.shape.size() == 3 && parameter.shape[0] > 1) {
      selected.parameters.push_back(select_groups(parameter, count, states));
    } else {
      selected.parameters.push_back(parameter);
    }
  }
  if (description.family == "tied") {
    selected.parts = description.parts;
    return selected;
  }
  const std::size_t size = description.family == "mixture" ? description.parameters[0].shape[1] : 1;
  std::vector<std::size_t> inner;
  for (const std::size_t state : states) {
    for (std::size_t part = 0; part < size; ++part) inner.push_back(state * size + part);
  }
  for (const Description& part : description.parts) {
    selected.parts.push_back(select_states(part, count * size, inner));
  }
  return selected;
}

}  // namespace onegin
