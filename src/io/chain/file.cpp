#include "io/chain/file.hpp"

#include <array>

#include "base/dictionary.hpp"
#include "base/fail.hpp"
#include "io/limits.hpp"
#include "io/model/model_parts.hpp"
#include "io/text.hpp"
#include "onegin/chain_io.hpp"
#include "onegin/json.hpp"
#include "onegin/model_file.hpp"

namespace onegin {
namespace {

using io::Json;

/// Up to this many states, a chain of order 1 is written as a matrix.
constexpr std::size_t most_states_in_matrix = 64;

bool suits_matrix(const MarkovChain& chain) {
  return chain.order() == 1 && chain.states() <= most_states_in_matrix;
}

std::string context_object(const MarkovChain& chain, const Context& context) {
  json::Members next;
  for (const auto& [state, probability] : context.successors) {
    next.emplace_back(chain.name(state), json::number(probability));
  }
  json::Members members = {{"after", io::state_list(chain, context.history)},
                           {"next", json::object(next, json::Layout::one_line)}};
  if (context.others > 0) members.emplace_back("others", json::number(context.others));
  return json::object(members, json::Layout::one_line);
}

std::vector<double> spelt_out(const Context& context, std::size_t states) {
  std::vector<double> row(states, context.others);
  for (const auto& [state, probability] : context.successors) row[state] = probability;
  return row;
}

Context read_context(const Json& json, const io::StateReader& states) {
  json.allow_only({"after", "next", "others"});
  Context context;
  for (const Json& name : json.at("after").items()) context.history.push_back(states.find(name));
  for (const Json::Member& member : json.at("next").members()) {
    context.successors.push_back({states.find(member.key), member.value.number()});
  }
  if (const Json* others = json.find("others")) context.others = others->number();
  return context;
}

}  // namespace

MarkovChain io::read_chain(const Json& root) {
  io::check_version(root, "chain");
  root.allow_only({"model", "version", "comment", "states", "format", "columns", "by", "time",
                   "interval", "start", "transitions", "contexts"});
  const Json* listed = root.find("contexts");
  const std::size_t states =
      io::count_states(root, listed == nullptr ? max_states : io::max_symbols);
  Schema schema = io::read_schema(root);
  const io::StateReader reader(states, schema);
  schema.columns.resize(std::max<std::size_t>(schema.columns.size(), 1));
  if (!schema.states.empty()) schema.columns[0].symbols = std::exchange(schema.states, {});
  if (listed == nullptr) {
    return {reader.start(root.find("start")), reader.transitions(root.at("transitions")), schema};
  }
  if (root.find("start") != nullptr || root.find("transitions") != nullptr) {
    listed->refuse("contexts stand in place of the start and the transitions");
  }
  std::vector<Context> contexts;
  for (const Json& item : listed->items()) contexts.push_back(read_context(item, reader));
  return {states, std::move(contexts), schema};
}

std::string io::state_list(const MarkovChain& chain, std::span<const State> states) {
  std::vector<std::string> names;
  for (const State state : states) names.push_back(chain.name(state));
  return json::texts(names);
}

std::string io::chain_object(const MarkovChain& chain) {
  Schema schema = chain.schema();
  const std::vector<std::string> names = std::exchange(schema.columns[0].symbols, {});
  if (schema.columns[0].name.empty()) schema.columns.clear();
  const std::size_t states = chain.states();
  json::Members members = model_of_kind("chain");
  members.emplace_back("states", names.empty() ? std::to_string(states) : json::texts(names));
  add_schema(members, schema);
  if (suits_matrix(chain)) {
    members.emplace_back("start", json::numbers(spelt_out(chain.contexts()[0], states)));
    members.emplace_back("transitions",
                         json::array(chain.transitions().values(), std::array{states, states}));
    return json::object(members);
  }
  std::vector<std::string> contexts;
  for (const Context& context : chain.contexts())
    contexts.push_back(context_object(chain, context));
  members.emplace_back("contexts", json::list(contexts));
  return json::object(members);
}

std::string to_json(const MarkovChain& chain) { return io::chain_object(chain) + '\n'; }

void save(const MarkovChain& chain, const std::string& path) { write_file(path, to_json(chain)); }

MarkovChain chain_from_json(std::string_view text, const std::string& name) {
  return io::read_json(text, name, [](const Json& root) {
    return io::kind_of(root) == "chain" ? io::read_chain(root) : hidden_chain(io::read_hmm(root));
  });
}

MarkovChain load_chain(const std::string& path) {
  const io::ModelText file = io::read_model_text(path);
  return chain_from_json(file.text, file.name);
}

std::vector<State> states_named(const MarkovChain& chain, std::span<const std::string> names) {
  Dictionary known;
  for (State state = 0; std::cmp_less(state, chain.states()); ++state) known.add(chain.name(state));
  std::vector<State> states;
  for (const std::string& name : names) {
    states.push_back(known.find(name));
    if (states.back() >= 0) continue;
    fail("the chain has no state {}; it has {}", io::in_quotes(name), io::listed(known.texts()));
  }
  return states;
}

}  // namespace onegin
