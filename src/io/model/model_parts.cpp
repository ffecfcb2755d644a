#include "io/model/model_parts.hpp"

#include <cmath>

#include "base/numbers.hpp"
#include "io/limits.hpp"
#include "io/model/model_emissions.hpp"
#include "io/model/model_format.hpp"
#include "io/source.hpp"
#include "io/text.hpp"

namespace onegin::io {
namespace {

Column read_column(const Json& column) {
  if (column.is<std::string>()) return {column.text()};
  column.allow_only({"name", "symbols"});
  const Json* name = column.find("name");
  const Json* symbols = column.find("symbols");
  return {name == nullptr ? "" : name->text(),
          symbols == nullptr ? std::vector<std::string>() : read_names(*symbols).take()};
}

Interval read_interval(const Json& json) {
  json.allow_only({"unit", "size"});
  Interval interval{static_cast<Interval::Unit>(json.at("unit").one_of(unit_names))};
  if (const Json* size = json.find("size")) {
    interval.size = size->number();
    if (interval.size <= 0) size->refuse("the size of an interval is above 0");
  }
  return interval;
}

}  // namespace

ModelText read_model_text(Source& source) {
  if (!trimmed(source.peek()).starts_with('{')) {
    fail("{}, line 1, column 1: not a model file, which is JSON in UTF-8 and begins with {{",
         source.name());
  }
  std::string text;
  for (Chunk chunk; source.next(chunk, whole_characters);) {
    text += chunk.text;
    if (text.size() > max_json_size) {
      fail("{}: larger than the limit of {} MB", source.name(), max_json_size / megabyte);
    }
  }
  return {std::move(text), source.name()};
}

ModelText read_model_text(const std::string& path) {
  Source source(path);
  return read_model_text(source);
}

json::Members model_of_kind(std::string_view kind, json::Members rest) {
  rest.insert(rest.begin(),
              {{"model", json::text(kind)}, {"version", std::to_string(model_version)}});
  return rest;
}

std::string_view kind_of(const Json& root) {
  if (const Json* kind = root.find("model")) return model_kinds[kind->one_of(model_kinds)];
  return root.find("emissions") == nullptr ? "chain" : "hmm";
}

void check_version(const Json& root, std::string_view kind) {
  if (const Json* given = root.find("model"); given != nullptr && kind_of(root) != kind) {
    given->refuse(fmt::format("this is a model for {}; one of the kind \"{}\" is needed here",
                              model_commands[given->one_of(model_kinds)], kind));
  }
  const Json* version = root.find("version");
  if (version != nullptr && version->number() != model_version) {
    version->refuse(fmt::format("this onegin reads version {} of the model file, not {}",
                                model_version, version->number()));
  }
}

Dictionary read_names(const Json& list) {
  Dictionary names;
  for (const Json& item : list.items()) {
    const std::string name = item.is<double>() ? fmt::format("{}", item.number()) : item.text();
    if (names.find(name) >= 0) item.refuse(in_quotes(name) + " is given twice");
    names.add(name);
  }
  return names;
}

std::size_t count_states(const Json& root, std::size_t most) {
  const Json* given = root.find("states");
  const Json& json = given == nullptr ? root.at("transitions") : *given;
  std::size_t states = 0;
  if (json.is<double>()) {
    states = json.count(most);
  } else {
    states = json.is<Json::Object>() ? json.members().size() : json.items().size();
  }
  if (states == 0 || states > most) {
    json.refuse(fmt::format("a model has from 1 to {} states, not {}", most, states));
  }
  return states;
}

Schema read_schema(const Json& root) {
  Schema schema;
  if (const Json* states = root.find("states"); states != nullptr && !states->is<double>()) {
    schema.states = read_names(*states).take();
  }
  if (const Json* silent = root.find("silent")) schema.silent = read_names(*silent).take();
  if (const Json* columns = root.find("columns")) {
    for (const Json& column : columns->items()) schema.columns.push_back(read_column(column));
  }
  if (const Json* by = root.find("by")) schema.by = by->text();
  if (const Json* time = root.find("time")) schema.time = time->text();
  if (const Json* interval = root.find("interval")) schema.interval = read_interval(*interval);
  if (const Json* format = root.find("format")) {
    schema.format = static_cast<Format>(format->one_of(format_names));
  }
  return schema;
}

void add_schema(json::Members& members, const Schema& schema) {
  if (schema.format != Format::table) {
    members.emplace_back("format", json::text(format_names[static_cast<int>(schema.format)]));
  }
  std::vector<std::string> columns;
  for (const Column& column : schema.columns) {
    const std::string name = json::text(column.name);
    const json::Members full = {{"name", name}, {"symbols", json::texts(column.symbols)}};
    columns.push_back(column.symbols.empty() ? name : json::object(full, json::Layout::one_line));
  }
  if (!columns.empty()) members.emplace_back("columns", json::list(columns));
  if (!schema.by.empty()) members.emplace_back("by", json::text(schema.by));
  if (!schema.time.empty()) members.emplace_back("time", json::text(schema.time));
  if (schema.interval != Interval()) {
    const json::Members interval = {
        {"unit", json::text(unit_names[static_cast<int>(schema.interval.unit)])},
        {"size", json::number(schema.interval.size)}};
    members.emplace_back("interval", json::object(interval, json::Layout::one_line));
  }
}

StateReader::StateReader(std::size_t states, const Schema& schema) : states_(states) {
  for (std::size_t state = 0; state < states; ++state) {
    names_.add(schema.states.empty() ? std::to_string(state) : schema.states[state]);
  }
}

State StateReader::find(const Json& name) const {
  const State state = names_.find(name.text());
  if (state < 0) name.refuse("there is no state " + in_quotes(name.text()));
  return state;
}

template <class Visit>
void StateReader::for_each(const Json& json, Visit visit) const {
  if (json.is<Json::Object>()) {
    for (const Json::Member& member : json.members()) visit(find(member.key), member.value);
    return;
  }
  if (json.items().size() != states_) {
    json.refuse(fmt::format("this list has {}, but the model has {}",
                            counted(json.items().size(), "item"), counted(states_, "state")));
  }
  for (std::size_t state = 0; state < states_; ++state) visit(state, json.items()[state]);
}

std::vector<double> StateReader::start(const Json* json) const {
  std::vector<double> start(states_, json == nullptr ? 1 / static_cast<double>(states_) : 0);
  if (json != nullptr) {
    for (const Transition& entry : distribution(*json, 0)) start[entry.to] = entry.weight;
  }
  return start;
}

Transitions StateReader::transitions(const Json& json) const {
  return Transitions::sparse(states_, moves(json, 0));
}

std::vector<Transition> StateReader::moves(const Json& json, std::size_t silent) const {
  const std::size_t needed = states_ - silent;
  std::vector<Transition> entries;
  std::size_t rows = 0;
  for_each(json, [&](std::size_t from, const Json& row) {
    const std::vector<Transition> leaving = distribution(row, from);
    entries.insert(entries.end(), leaving.begin(), leaving.end());
    rows += from < needed ? 1 : 0;
  });
  if (rows != needed) json.refuse(fmt::format("each of the {} states needs a row", needed));
  return entries;
}

std::vector<Transition> StateReader::distribution(const Json& json, std::size_t from) const {
  std::vector<Transition> entries;
  double total = 0;
  for_each(json, [&](std::size_t to, const Json& item) {
    const double weight = item.number();
    if (weight < 0 || weight > 1) item.refuse(fmt::format("{} is not a probability", weight));
    entries.push_back({from, to, weight});
    total += weight;
  });
  if (rounded_by_hand(total)) {
    for (Transition& entry : entries) entry.weight /= total;
  } else if (std::abs(total - 1) > sum_tolerance) {
    json.refuse(fmt::format("these probabilities sum to {:.6g}, not 1", total));
  }
  return entries;
}

}  // namespace onegin::io
