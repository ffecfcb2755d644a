#include <array>

#include "io/model_format.hpp"
#include "io/model_parts.hpp"
#include "onegin/dataset.hpp"
#include "onegin/json.hpp"
#include "onegin/model_file.hpp"
#include "onegin/output.hpp"

namespace onegin {
namespace {

using json::Layout;

std::string transitions_value(const Hmm& model) {
  const Transitions& transitions = model.transitions();
  const std::size_t states = model.states();
  if (transitions.weights().size() == states * states) {
    return json::array(transitions.weights(), std::array{states, states});
  }
  const std::vector<std::string> names = full_schema(model).states;
  json::Members rows;
  for (std::size_t from = 0; from < states; ++from) {
    json::Members row;
    for (auto entry = transitions.offsets()[from]; entry < transitions.offsets()[from + 1];
         ++entry) {
      row.emplace_back(names[transitions.destinations()[entry]],
                       json::number(transitions.weights()[entry]));
    }
    rows.emplace_back(names[from], json::object(row, Layout::one_line));
  }
  return json::object(rows);
}

std::string emissions_value(const Description& description) {
  json::Members members = {{"family", json::text(description.family)}};
  for (const Parameter& parameter : description.parameters) {
    members.emplace_back(parameter.name, json::array(parameter.values, parameter.shape));
  }
  std::vector<std::string> parts;
  for (const Description& part : description.parts) parts.push_back(emissions_value(part));
  if (!parts.empty()) members.emplace_back("parts", json::list(parts));
  return json::object(members);
}

}  // namespace

std::string io::model_object(const Hmm& model) {
  const Schema& schema = model.schema();
  json::Members members = {{"model", json::text("hmm")},
                           {"version", std::to_string(model_version)},
                           {"states", schema.states.empty() ? std::to_string(model.states())
                                                            : json::texts(schema.states)}};
  add_schema(members, schema);
  members.emplace_back("start", json::numbers(model.start()));
  members.emplace_back("transitions", transitions_value(model));
  members.emplace_back("emissions", emissions_value(model.emissions()->describe()));
  return json::object(members);
}

std::string to_json(const Hmm& model) { return io::model_object(model) + '\n'; }

void save(const Hmm& model, const std::string& path) { write_file(path, to_json(model)); }

}  // namespace onegin
