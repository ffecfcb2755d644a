#include <array>

#include "io/model/model_format.hpp"
#include "io/model/model_parts.hpp"
#include "models/silent.hpp"
#include "onegin/json.hpp"
#include "onegin/model_file.hpp"
#include "onegin/output.hpp"

namespace onegin {
namespace {

std::string transitions_value(const Hmm& model) {
  const Transitions& transitions = model.transitions();
  const std::size_t states = model.states();
  if (transitions.weights().size() == states * states && model.plain()) {
    return json::array(transitions.weights(), std::array{states, states});
  }
  const std::vector<std::string> names = node_names(model.schema(), states, transitions.nodes());
  json::Members rows;
  for (std::size_t from = 0; from < names.size(); ++from) {
    json::Members row;
    for (auto entry = transitions.offsets()[from]; entry < transitions.offsets()[from + 1];
         ++entry) {
      row.emplace_back(names[transitions.destinations()[entry]],
                       json::number(transitions.weights()[entry]));
    }
    if (!row.empty()) rows.emplace_back(names[from], json::object(row, json::Layout::one_line));
  }
  return json::object(rows);
}

std::string description_value(const Description& description) {
  json::Members members = {{"family", json::text(description.family)}};
  for (const Parameter& parameter : description.parameters) {
    members.emplace_back(parameter.name, json::array(parameter.values, parameter.shape));
  }
  std::vector<std::string> parts;
  for (const Description& part : description.parts) parts.push_back(description_value(part));
  if (!parts.empty()) members.emplace_back("parts", json::list(parts));
  return json::object(members);
}

}  // namespace

json::Members io::model_members(const Hmm& model) {
  const Schema& schema = model.schema();
  json::Members members = model_of_kind("hmm");
  members.emplace_back("states", schema.states.empty() ? std::to_string(model.states())
                                                       : json::texts(schema.states));
  add_schema(members, schema);
  if (model.structure()) {
    members.emplace_back("structure", description_value(model.structure()->describe()));
  } else {
    const std::vector<std::string> names = node_names(schema, model.states(), model.start().size());
    if (!model.plain())
      members.emplace_back("silent", json::texts(std::span(names).subspan(model.states())));
    members.emplace_back("start", json::numbers(model.start()));
    members.emplace_back("transitions", transitions_value(model));
  }
  members.emplace_back("emissions", description_value(model.emissions()->describe()));
  return members;
}

std::string to_json(const Hmm& model) { return json::object(io::model_members(model)) + '\n'; }

void save(const Hmm& model, const std::string& path) { write_file(path, to_json(model)); }

}  // namespace onegin
