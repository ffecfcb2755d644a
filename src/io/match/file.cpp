#include "io/match/file.hpp"

#include <array>

#include "base/dictionary.hpp"
#include "io/model/model_parts.hpp"
#include "io/text.hpp"
#include "onegin/match_io.hpp"

namespace onegin {
namespace {

using io::Json;

constexpr std::array<std::string_view, 2> token_names = {"characters", "words"};

json::Members members_of(const EditCosts& costs) {
  return {{"substitution", json::number(costs.substitution)},
          {"gap", json::number(costs.gap)},
          {"gap_open", json::number(costs.gap_open)},
          {"odds", json::number(costs.odds)},
          {"alphabet", std::to_string(costs.alphabet)}};
}

json::Members members_of(const PairProbabilities& learnt) {
  std::vector<std::string> pairs;
  for (const auto& [first, second, probability] : learnt.pairs) {
    const std::array items = {json::text(learnt.symbols[first]), json::text(learnt.symbols[second]),
                              json::number(probability)};
    pairs.push_back(json::list(items, json::Layout::one_line));
  }
  return {
      {"symbols", json::texts(learnt.symbols)},
      {"transitions", json::array(learnt.transitions.values(), std::array<std::size_t, 2>{3, 3})},
      {"deletions", json::numbers(learnt.deletions)},
      {"insertions", json::numbers(learnt.insertions)},
      {"frequencies", json::numbers(learnt.frequencies)},
      {"end", json::number(learnt.end)},
      {"copy", json::number(learnt.copy)},
      {"chance", json::number(learnt.chance)},
      {"pairs", json::list(pairs)}};
}

const Json::Array& items_of(const Json& json, std::size_t count) {
  if (json.items().size() != count) json.refuse("expected " + io::counted(count, "value"));
  return json.items();
}

std::vector<double> numbers_of(const Json& json, std::size_t count) {
  std::vector<double> numbers;
  for (const Json& item : items_of(json, count)) numbers.push_back(item.number());
  return numbers;
}

EditCosts read_costs(const Json& root) {
  root.allow_only({"model", "version", "comment", "tokens", "substitution", "gap", "gap_open",
                   "odds", "alphabet"});
  EditCosts costs;
  if (const Json* given = root.find("substitution")) costs.substitution = given->number();
  if (const Json* given = root.find("gap")) costs.gap = given->number();
  if (const Json* given = root.find("gap_open")) costs.gap_open = given->number();
  if (const Json* given = root.find("odds")) costs.odds = given->number();
  if (const Json* given = root.find("alphabet")) costs.alphabet = given->count();
  return costs;
}

PairProbabilities read_probabilities(const Json& root) {
  root.allow_only({"model", "version", "comment", "tokens", "symbols", "transitions", "deletions",
                   "insertions", "frequencies", "end", "copy", "chance", "pairs"});
  const Dictionary symbols = io::read_names(root.at("symbols"));
  const auto place = [&](const Json& name) -> std::size_t {
    const std::int32_t code = symbols.find(name.text());
    if (code < 0) name.refuse(io::in_quotes(name.text()) + " is not among the symbols");
    return code;
  };
  std::vector<double> moves;
  for (const Json& row : items_of(root.at("transitions"), 3)) {
    for (const double move : numbers_of(row, 3)) moves.push_back(move);
  }
  const std::size_t size = symbols.texts().size() + 1;
  PairProbabilities learnt{.symbols = symbols.texts(),
                           .transitions = Matrix(3, 3, moves),
                           .deletions = numbers_of(root.at("deletions"), size),
                           .insertions = numbers_of(root.at("insertions"), size),
                           .frequencies = numbers_of(root.at("frequencies"), size),
                           .end = root.at("end").number(),
                           .copy = root.at("copy").number(),
                           .chance = root.at("chance").number()};
  for (const Json& pair : root.at("pairs").items()) {
    const Json::Array& items = items_of(pair, 3);
    learnt.pairs.push_back({place(items[0]), place(items[1]), items[2].number()});
  }
  return learnt;
}

}  // namespace

PairHmm io::read_pair_hmm(const Json& root) {
  check_version(root, "pair");
  const Json* named = root.find("tokens");
  const auto tokens = static_cast<Tokens>(named == nullptr ? 0 : named->one_of(token_names));
  if (root.find("symbols") == nullptr) return PairHmm(read_costs(root), tokens);
  return PairHmm(read_probabilities(root), tokens);
}

std::string io::pair_hmm_object(const PairHmm& model) {
  json::Members members =
      model.costs() != nullptr ? members_of(*model.costs()) : members_of(*model.probabilities());
  members.emplace(members.begin(), "tokens",
                  json::text(token_names[static_cast<std::size_t>(model.tokens())]));
  return json::object(model_of_kind("pair", std::move(members)));
}

std::string to_json(const PairHmm& model) { return io::pair_hmm_object(model) + '\n'; }

void save(const PairHmm& model, const std::string& path) { write_file(path, to_json(model)); }

PairHmm pair_hmm_from_json(std::string_view text, const std::string& name) {
  return io::read_json(text, name, io::read_pair_hmm);
}

PairHmm load_pair_hmm(const std::string& path) { return io::load_json(path, io::read_pair_hmm); }

}  // namespace onegin
