#include "io/tagger/file.hpp"

#include <fmt/core.h>

#include <limits>

#include "applications/tagger/model.hpp"
#include "io/model/model_parts.hpp"
#include "io/text.hpp"
#include "onegin/json.hpp"
#include "onegin/tagger_io.hpp"

namespace onegin {
namespace {

using io::Json;
using tagging::Parameters;
using tagging::TagTable;

/// Of all trigrams together, and of a word with one tag.
constexpr std::size_t most_occurrences = std::numeric_limits<std::uint32_t>::max();

std::string table_object(const TagTable& table, const Dictionary& tags) {
  json::Members members;
  for (const std::string& key : table.keys.texts()) {
    json::Members row;
    for (const auto& [tag, weight] : table.find(key))
      row.emplace_back(tags.texts()[tag], json::number(weight));
    members.emplace_back(key, json::object(row, json::Layout::one_line));
  }
  return json::object(members);
}

TagTable read_tag_table(const Json& json, const Dictionary& tags, double least, double most) {
  TagTable table;
  for (const auto& [key, weights] : json.members()) {
    std::vector<tagging::TagWeight>& row = table.row(key.text());
    for (const auto& [name, weight] : weights.members()) {
      row.push_back({tags.find(name.text()), weight.number()});
      if (row.back().tag < 0) name.refuse(io::in_quotes(name.text()) + " is not among the tags");
      if (!(weight.number() >= least && weight.number() <= most))
        weight.refuse(fmt::format("expected a number from {} to {}", least, most));
    }
  }
  return table;
}

void read_trigrams(const Json& json, Parameters& parameters) {
  const std::size_t last_kind = parameters.kinds() - 1;
  std::size_t room = most_occurrences;
  for (const Json& item : json.items()) {
    const Json::Array& cells = item.items();
    if (cells.size() != 6) item.refuse("expected a tag, twice a tag and a kind, and a count");
    const auto tag = [&](std::size_t at) {
      return static_cast<tagging::Tag>(cells[at].count(parameters.boundary()));
    };
    const auto state = [&](std::size_t at) {
      return tagging::HiddenState{tag(at),
                                  static_cast<tagging::Kind>(cells[at + 1].count(last_kind))};
    };
    const std::size_t count = cells[5].count(room);
    if (count == 0) cells[5].refuse("expected a count above 0");
    room -= count;
    parameters.trigrams.push_back({tag(0), state(1), state(3), static_cast<std::uint32_t>(count)});
  }
  if (parameters.trigrams.empty()) json.refuse("a tagger needs at least one trigram");
}

}  // namespace

Tagger io::read_tagger(const Json& root) {
  constexpr double largest_weight = 1000;
  check_version(root, "tagger");
  root.allow_only(
      {"model", "version", "comment", "tags", "frequent", "words", "features", "trigrams"});
  Parameters parameters{read_names(root.at("tags")), read_names(root.at("frequent"))};
  if (parameters.boundary() == 0) root.at("tags").refuse("a tagger needs at least one tag");
  parameters.words = read_tag_table(root.at("words"), parameters.tags, 1, most_occurrences);
  parameters.features =
      read_tag_table(root.at("features"), parameters.tags, -largest_weight, largest_weight);
  read_trigrams(root.at("trigrams"), parameters);
  return Tagger(std::make_shared<tagging::Model>(std::move(parameters)));
}

std::string to_json(const Tagger& tagger) {
  const Parameters& parameters = tagger.model().parameters();
  std::vector<std::string> trigrams;
  for (const auto& [earlier, last, next, count] : parameters.trigrams) {
    trigrams.push_back(fmt::format("[{}, {}, {}, {}, {}, {}]", earlier, last.tag, last.kind,
                                   next.tag, next.kind, count));
  }
  json::Members members{{"tags", json::texts(parameters.tags.texts())},
                        {"frequent", json::texts(parameters.frequent.texts())},
                        {"words", table_object(parameters.words, parameters.tags)},
                        {"features", table_object(parameters.features, parameters.tags)},
                        {"trigrams", json::list(trigrams)}};
  return json::object(io::model_of_kind("tagger", std::move(members))) + '\n';
}

void save(const Tagger& tagger, const std::string& path) { write_file(path, to_json(tagger)); }

Tagger tagger_from_json(std::string_view text, const std::string& name) {
  return io::read_json(text, name, io::read_tagger);
}

Tagger load_tagger(const std::string& path) { return io::load_json(path, io::read_tagger); }

}  // namespace onegin
