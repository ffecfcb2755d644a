#include <fmt/core.h>

#include <limits>
#include <set>

#include "io/model/model_emissions.hpp"
#include "io/model/model_parts.hpp"
#include "io/text.hpp"
#include "models/silent.hpp"
#include "onegin/model_file.hpp"

namespace onegin {
namespace {

using io::Json;

/// Each named symbol must be a value of its column, and a family of symbols must have no other.
void check_columns(const Json& json, const Schema& schema, const Emissions& emissions,
                   std::size_t covariates) {
  if (schema.columns.size() != emissions.columns() + covariates) {
    json.refuse(
        fmt::format("this list has {}, but the emissions have {}{}",
                    io::counted(schema.columns.size(), "column"), emissions.columns(),
                    covariates == 0 ? "" : fmt::format(" and the covariates {}", covariates)));
  }
  for (std::size_t column = 0; column < emissions.columns(); ++column) {
    const auto symbols = static_cast<double>(schema.columns[column].symbols.size());
    if (symbols > 0 && (!emissions.objection(column, symbols - 1).empty() ||
                        emissions.objection(column, symbols).empty())) {
      json.items()[column].at("symbols").refuse(fmt::format(
          "the emissions do not have one probability for each of these {} symbols", symbols));
    }
  }
}

EmissionsPtr matching_emissions(const Json& root, std::size_t states, const Schema& schema,
                                std::size_t covariates) {
  EmissionsPtr emissions = io::read_emissions(root.at("emissions"));
  if (emissions->states() != states) {
    root.at("emissions")
        .refuse(fmt::format("these emissions have {}, but the model has {}; each state is a row",
                            io::counted(emissions->states(), "state"), states));
  }
  if (const Json* columns = root.find("columns"))
    check_columns(*columns, schema, *emissions, covariates);
  return emissions;
}

Hmm read_structured(const Json& root) {
  for (const char* key : {"start", "transitions", "silent"}) {
    if (const Json* extra = root.find(key)) extra->refuse("a structure takes the place of this");
  }
  const StructurePtr structure = io::read_structure(root.at("structure"));
  const std::size_t states = structure->states();
  if (root.find("states") != nullptr &&
      io::count_states(root, std::numeric_limits<State>::max()) != states) {
    root.at("states").refuse(fmt::format("the structure has {}", io::counted(states, "state")));
  }
  const Schema schema = io::read_schema(root);
  return {structure, matching_emissions(root, states, schema, structure->covariates()), schema};
}

Hmm read_with_silent_states(const Json& root) {
  if (root.find("states") == nullptr) root.at("silent").refuse("give the \"states\" that emit too");
  const std::size_t states = io::count_states(root, max_states);
  const Schema schema = io::read_schema(root);
  const Schema all{.states = node_names(schema, states, states + schema.silent.size())};
  if (std::set(all.states.begin(), all.states.end()).size() < all.states.size()) {
    root.at("silent").refuse("one of these has the name of a state that emits");
  }
  const io::StateReader reader(all.states.size(), all);
  const std::vector<double> start = reader.start(&root.at("start"));
  std::vector<Transition> moves = reader.moves(root.at("transitions"), schema.silent.size());
  return with_silent_states(start, std::move(moves), matching_emissions(root, states, schema, 0),
                            schema);
}

}  // namespace

Hmm io::read_hmm(const Json& root) {
  if (kind_of(root) == "chain")
    root.refuse("there are no \"emissions\"; for a Markov chain, use `onegin chain`");
  check_version(root, "hmm");
  root.allow_only({"model", "version", "comment", "states", "format", "columns", "by", "time",
                   "interval", "start", "transitions", "emissions", "silent", "structure",
                   "training"});
  if (root.find("structure") != nullptr) return read_structured(root);
  if (root.find("silent") != nullptr) return read_with_silent_states(root);
  const std::size_t states = count_states(root, max_states);
  Schema schema = read_schema(root);
  const StateReader reader(states, schema);
  std::vector<double> start = reader.start(root.find("start"));
  Transitions transitions = reader.transitions(root.at("transitions"));
  EmissionsPtr emissions = matching_emissions(root, states, schema, 0);
  return {std::move(start), std::move(transitions), std::move(emissions), std::move(schema)};
}

Hmm from_json(std::string_view text, const std::string& name) {
  return io::read_json(text, name, io::read_hmm);
}

Hmm load(const std::string& path) { return io::load_json(path, io::read_hmm); }

}  // namespace onegin
