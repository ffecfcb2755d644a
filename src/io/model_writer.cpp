#include <array>

#include "io/model_format.hpp"
#include "onegin/dataset.hpp"
#include "onegin/json.hpp"
#include "onegin/model_file.hpp"
#include "onegin/output.hpp"

namespace onegin {
namespace {

using json::Layout;

void add_schema(json::Members& members, const Schema& schema) {
  if (schema.format != Format::table) {
    members.emplace_back("format", json::text(io::format_names[static_cast<int>(schema.format)]));
  }
  std::vector<std::string> columns;
  for (const Column& column : schema.columns) {
    const std::string name = json::text(column.name);
    const json::Members full = {{"name", name}, {"symbols", json::texts(column.symbols)}};
    columns.push_back(column.symbols.empty() ? name : json::object(full, Layout::one_line));
  }
  if (!columns.empty()) members.emplace_back("columns", json::list(columns));
  if (!schema.by.empty()) members.emplace_back("by", json::text(schema.by));
  if (!schema.time.empty()) members.emplace_back("time", json::text(schema.time));
  if (schema.interval != Interval()) {
    const json::Members interval = {
        {"unit", json::text(io::unit_names[static_cast<int>(schema.interval.unit)])},
        {"size", json::number(schema.interval.size)}};
    members.emplace_back("interval", json::object(interval, Layout::one_line));
  }
}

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
