#include "io/model/model_emissions.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstdlib>

#include "base/numbers.hpp"
#include "io/text.hpp"
#include "onegin/families.hpp"

namespace onegin::io {
namespace {

void flatten(const Json& json, std::span<const std::size_t> shape, std::vector<double>& values) {
  if (shape.empty()) {
    const bool infinite = json.is<std::string>() && json.text() == "inf";
    values.push_back(infinite ? infinity : json.number());
    return;
  }
  if (json.items().size() != shape[0]) {
    json.refuse(fmt::format("this list has {}, but the first like it has {}",
                            counted(json.items().size(), "item"), shape[0]));
  }
  for (const Json& item : json.items()) flatten(item, shape.subspan(1), values);
}

Parameter read_parameter(const Json::Member& member) {
  Parameter parameter{member.key.text()};
  for (const Json* json = &member.value; json->is<Json::Array>(); json = json->items().data()) {
    if (json->items().empty()) json->refuse("this list is empty");
    parameter.shape.push_back(json->items().size());
  }
  flatten(member.value, parameter.shape, parameter.values);
  return parameter;
}

/// Returns whether any row changed.
bool normalise_rounded_rows(Parameter& parameter) {
  bool changed = false;
  const std::size_t width = parameter.shape.empty() ? 1 : parameter.shape.back();
  for (std::size_t first = 0; first < parameter.values.size(); first += width) {
    const std::span<double> row = std::span(parameter.values).subspan(first, width);
    const double total = sum(row);
    if (width == 1 || !rounded_by_hand(total)) continue;
    for (double& value : row) value /= total;
    changed = true;
  }
  return changed;
}

/// The parameter that a message from make_emissions names first, if any.
Parameter* blamed(Description& description, std::string_view message) {
  Parameter* first = nullptr;
  std::size_t position = std::string_view::npos;
  for (Parameter& parameter : description.parameters) {
    if (message.find(parameter.name) >= position) continue;
    position = message.find(parameter.name);
    first = &parameter;
  }
  return first;
}

/// The element of a parameter's array that a message gives after its name: "variances[1][0]".
const Json& blamed_element(const Json& array, const std::string& name, const std::string& message) {
  const Json* element = &array;
  const char* rest = &message[message.find(name) + name.size()];
  while ((*rest == '[' || *rest == ',') && element->is<Json::Array>()) {
    char* end = nullptr;
    const std::size_t index = std::strtoul(rest + 1, &end, 10);
    if (end == rest + 1 || index >= element->items().size()) break;
    element = &element->items()[index];
    rest = *end == ']' ? end + 1 : end;
  }
  return *element;
}

/// Only a family knows which of its parameters are distributions, so rounded rows are normalised
/// in those that it refuses.
template <class Made>
Made build(const Json& json, Description& description, Made (*make)(const Description&)) {
  try {
    return make(description);
  } catch (const Error& error) {
    Parameter* parameter = blamed(description, error.what());
    if (parameter == nullptr) json.at("family").refuse(error.what());
    if (normalise_rounded_rows(*parameter)) return build(json, description, make);
    blamed_element(json.at(parameter->name), parameter->name, error.what()).refuse(error.what());
  }
}

Description read_description(const Json& json, Description (*read_part)(const Json&)) {
  Description description{json.at("family").text()};
  for (const Json::Member& member : json.members()) {
    if (member.key.text() == "parts") {
      for (const Json& part : member.value.items()) description.parts.push_back(read_part(part));
    } else if (member.key.text() != "family") {
      description.parameters.push_back(read_parameter(member));
    }
  }
  return description;
}

Description read_unchecked(const Json& json) { return read_description(json, read_unchecked); }

}  // namespace

bool rounded_by_hand(double total) {
  constexpr double rounding = 0.0101;
  return std::abs(total - 1) > sum_tolerance && std::abs(total - 1) < rounding;
}

EmissionsPtr read_emissions(const Json& json) {
  Description description =
      read_description(json, [](const Json& part) { return read_emissions(part)->describe(); });
  return build(json, description, make_emissions);
}

StructurePtr read_structure(const Json& json) {
  Description description = read_unchecked(json);
  return build(json, description, make_structure);
}

}  // namespace onegin::io
