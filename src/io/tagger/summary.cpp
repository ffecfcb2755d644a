#include <fmt/core.h>

#include "applications/tagger/model.hpp"
#include "io/summary/grid.hpp"
#include "io/text.hpp"
#include "onegin/json.hpp"
#include "onegin/tagger_io.hpp"

namespace onegin {

std::string summary(const Tagger& tagger) {
  const tagging::Parameters& parameters = tagger.model().parameters();
  double words = 0;
  for (const auto& row : parameters.words.rows) words += tagging::total_weight(row);
  std::size_t sentences = 0;
  for (const tagging::Trigram& trigram : parameters.trigrams) {
    if (trigram.next.tag == parameters.boundary()) sentences += trigram.count;
  }
  return fmt::format(
      "A second-order tagger, trained on {} in {}\n"
      "Vocabulary: {}, and {} with states of their own\n"
      "{}: {}\n",
      io::counted(static_cast<std::size_t>(words), "word"), io::counted(sentences, "sentence"),
      io::counted(parameters.words.rows.size(), "spelling"),
      io::counted(parameters.frequent.texts().size(), "frequent word"),
      io::counted(tagger.tags().size(), "tag"), io::listed(tagger.tags()));
}

std::string summary(const TagAccuracy& accuracy) {
  io::Grid grid;
  grid.add({"", "words", "right", "accuracy"});
  const auto add = [&](const char* name, const TagAccuracy::Share& share) {
    grid.add({name, std::to_string(share.words), std::to_string(share.right),
              share.words == 0 ? "-" : fmt::format("{:.2f}%", 100 * share.fraction())});
  };
  add("all", accuracy.all());
  add("known", accuracy.known);
  add("unknown", accuracy.unknown);
  return grid.text();
}

std::string to_json(const TagAccuracy& accuracy) {
  json::Members members;
  const auto add = [&](const std::string& prefix, const TagAccuracy::Share& share) {
    members.emplace_back(prefix + "words", std::to_string(share.words));
    members.emplace_back(prefix + "accuracy",
                         share.words == 0 ? "null" : json::number(share.fraction()));
  };
  add("", accuracy.all());
  add("known_", accuracy.known);
  add("unknown_", accuracy.unknown);
  return json::object(members) + '\n';
}

}  // namespace onegin
