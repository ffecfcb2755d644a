#include <fmt/core.h>

#include "io/model_emissions.hpp"
#include "io/model_parts.hpp"
#include "io/text.hpp"
#include "onegin/model_file.hpp"

namespace onegin {
namespace {

using io::Json;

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

}  // namespace

Hmm io::read_hmm(const Json& root) {
  if (is_chain(root))
    root.refuse("there are no \"emissions\"; for a Markov chain, use `onegin chain`");
  check_version(root, "hmm");
  root.allow_only({"model", "version", "comment", "states", "format", "columns", "by", "time",
                   "interval", "start", "transitions", "emissions"});
  const std::size_t states = count_states(root, max_states);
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

Hmm from_json(std::string_view text, const std::string& name) {
  return io::read_json(text, name, io::read_hmm);
}

Hmm load(const std::string& path) {
  const io::ModelText file = io::read_model_text(path);
  return from_json(file.text, file.name);
}

}  // namespace onegin
