#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "io/dictionary.hpp"
#include "io/json.hpp"
#include "io/limits.hpp"
#include "io/model_emissions.hpp"
#include "io/model_format.hpp"
#include "io/source.hpp"
#include "io/text.hpp"
#include "onegin/families.hpp"
#include "onegin/model_file.hpp"

namespace onegin {
namespace {

using io::Json;

void check_version(const Json& root) {
  if (const Json* kind = root.find("model")) kind->one_of(std::array<std::string_view, 1>{"hmm"});
  const Json* version = root.find("version");
  if (version != nullptr && version->number() != io::model_version) {
    version->refuse(fmt::format("this onegin reads version {} of the model file, not {}",
                                io::model_version, version->number()));
  }
}

std::vector<std::string> read_names(const Json& list) {
  io::Dictionary names;
  for (const Json& item : list.items()) {
    const std::string name = item.is<double>() ? fmt::format("{}", item.number()) : item.text();
    if (names.find(name) >= 0) item.refuse(io::in_quotes(name) + " is given twice");
    names.add(name);
  }
  return names.take();
}

Column read_column(const Json& column) {
  if (column.is<std::string>()) return {column.text()};
  column.allow_only({"name", "symbols"});
  const Json* name = column.find("name");
  const Json* symbols = column.find("symbols");
  return {name == nullptr ? "" : name->text(),
          symbols == nullptr ? std::vector<std::string>() : read_names(*symbols)};
}

Interval read_interval(const Json& json) {
  json.allow_only({"unit", "size"});
  Interval interval{static_cast<Interval::Unit>(json.at("unit").one_of(io::unit_names))};
  if (const Json* size = json.find("size")) {
    interval.size = size->number();
    if (interval.size <= 0) size->refuse("the size of an interval is above 0");
  }
  return interval;
}

Schema read_schema(const Json& root) {
  Schema schema;
  if (const Json* states = root.find("states"); states != nullptr && !states->is<double>()) {
    schema.states = read_names(*states);
  }
  if (const Json* columns = root.find("columns")) {
    for (const Json& column : columns->items()) schema.columns.push_back(read_column(column));
  }
  if (const Json* by = root.find("by")) schema.by = by->text();
  if (const Json* time = root.find("time")) schema.time = time->text();
  if (const Json* interval = root.find("interval")) schema.interval = read_interval(*interval);
  if (const Json* format = root.find("format")) {
    schema.format = static_cast<Format>(format->one_of(io::format_names));
  }
  return schema;
}

/// Reads what is given state by state: a list for all of them, or an object for some.
class StateReader {
 public:
  StateReader(std::size_t states, const Schema& schema) : states_(states) {
    for (std::size_t state = 0; state < states; ++state) {
      names_.add(schema.states.empty() ? std::to_string(state) : schema.states[state]);
    }
  }

  std::vector<double> start(const Json* json) const {
    std::vector<double> start(states_, json == nullptr ? 1 / static_cast<double>(states_) : 0);
    if (json != nullptr) {
      for (const Transition& entry : distribution(*json, 0)) start[entry.to] = entry.weight;
    }
    return start;
  }

  Transitions transitions(const Json& json) const {
    std::vector<Transition> entries;
    const std::size_t rows = for_each(json, [&](std::size_t from, const Json& row) {
      const std::vector<Transition> moves = distribution(row, from);
      entries.insert(entries.end(), moves.begin(), moves.end());
    });
    if (rows != states_) json.refuse(fmt::format("each of the {} states needs a row", states_));
    return Transitions::sparse(states_, std::move(entries));
  }

 private:
  /// Returns the number of states visited.
  template <class Visit>
  std::size_t for_each(const Json& json, Visit visit) const {
    if (json.is<Json::Object>()) {
      for (const Json::Member& member : json.members()) {
        const std::int32_t state = names_.find(member.key.text());
        if (state < 0) member.key.refuse("there is no state " + io::in_quotes(member.key.text()));
        visit(state, member.value);
      }
      return json.members().size();
    }
    if (json.items().size() != states_) {
      json.refuse(fmt::format("this list has {}, but the model has {}",
                              io::counted(json.items().size(), "item"),
                              io::counted(states_, "state")));
    }
    for (std::size_t state = 0; state < states_; ++state) visit(state, json.items()[state]);
    return states_;
  }

  std::vector<Transition> distribution(const Json& json, std::size_t from) const {
    std::vector<Transition> entries;
    double total = 0;
    for_each(json, [&](std::size_t to, const Json& item) {
      const double weight = item.number();
      if (weight < 0 || weight > 1) item.refuse(fmt::format("{} is not a probability", weight));
      entries.push_back({from, to, weight});
      total += weight;
    });
    if (io::rounded_by_hand(total)) {
      for (Transition& entry : entries) entry.weight /= total;
    } else if (std::abs(total - 1) > sum_tolerance) {
      json.refuse(fmt::format("these probabilities sum to {:.6g}, not 1", total));
    }
    return entries;
  }

  std::size_t states_;
  io::Dictionary names_;
};

std::size_t count_states(const Json& root) {
  const Json* given = root.find("states");
  const Json& json = given == nullptr ? root.at("transitions") : *given;
  std::size_t states = 0;
  if (json.is<double>()) {
    states = json.count(max_states);
  } else {
    states = json.is<Json::Object>() ? json.members().size() : json.items().size();
  }
  if (states == 0 || states > max_states) {
    json.refuse(fmt::format("a model has from 1 to {} states, not {}", max_states, states));
  }
  return states;
}

/// Each named symbol must be a value of its column, and a family of symbols must have no other.
void check_columns(const Json& json, const Schema& schema, const Emissions& emissions) {
  if (schema.columns.size() != emissions.columns()) {
    json.refuse(fmt::format("this list has {}, but the emissions have {}",
                            io::counted(schema.columns.size(), "column"), emissions.columns()));
  }
  for (std::size_t column = 0; column < schema.columns.size(); ++column) {
    const auto symbols = static_cast<double>(schema.columns[column].symbols.size());
    if (symbols > 0 && (!emissions.objection(column, symbols - 1).empty() ||
                        emissions.objection(column, symbols).empty())) {
      json.items()[column].at("symbols").refuse(fmt::format(
          "the emissions do not have one probability for each of these {} symbols", symbols));
    }
  }
}

Hmm read_model(const Json& root) {
  check_version(root);
  root.allow_only({"model", "version", "comment", "states", "format", "columns", "by", "time",
                   "interval", "start", "transitions", "emissions"});
  const std::size_t states = count_states(root);
  Schema schema = read_schema(root);
  const StateReader reader(states, schema);
  std::vector<double> start = reader.start(root.find("start"));
  Transitions transitions = reader.transitions(root.at("transitions"));
  EmissionsPtr emissions = io::read_emissions(root.at("emissions"));
  if (emissions->states() != states) {
    root.at("emissions")
        .refuse(fmt::format("these emissions have {}, but the model has {}; each state is a row",
                            io::counted(emissions->states(), "state"), states));
  }
  if (const Json* columns = root.find("columns")) check_columns(*columns, schema, *emissions);
  return {std::move(start), std::move(transitions), std::move(emissions), std::move(schema)};
}

}  // namespace

Hmm from_json(std::string_view text, const std::string& name) {
  try {
    return read_model(io::parse_json(text));
  } catch (const io::JsonError& error) {
    throw Error(error.located(text, name));
  } catch (const Error& error) {
    fail("{}: {}", name, error.what());
  }
}

Hmm load(const std::string& path) {
  io::Source source(path);
  if (!io::trimmed(source.peek()).starts_with('{')) {
    fail("{}, line 1, column 1: not a model file, which is JSON in UTF-8 and begins with {{",
         source.name());
  }
  std::string text;
  for (io::Chunk chunk; source.next(chunk, io::whole_characters);) {
    text += chunk.text;
    if (text.size() > io::max_json_size) {
      fail("{}: larger than the limit of {} MB", source.name(), io::max_json_size / io::megabyte);
    }
  }
  return from_json(text, source.name());
}

}  // namespace onegin
