#include "applications/tagger/training.hpp"

#include <algorithm>

#include "applications/tagger/guesser.hpp"
#include "applications/tagger/spelling.hpp"
#include "base/fail.hpp"

namespace onegin::tagging {
namespace {

/// A word that occurs this often, in any case, gets states of its own.
constexpr double frequent_count = 30;

Dictionary tags_by_frequency(std::span<const Sentence> sentences) {
  TagTable counts;
  for (const Sentence& sentence : sentences) {
    for (const std::string& tag : sentence.tags) counts.add(tag, {0, 1});
  }
  std::vector<std::string> tags = counts.keys.texts();
  std::stable_sort(tags.begin(), tags.end(), [&](const std::string& one, const std::string& other) {
    return total_weight(counts.find(one)) > total_weight(counts.find(other));
  });
  return Dictionary(tags);
}

std::vector<Trigram> count_trigrams(std::span<const Sentence> sentences,
                                    const Parameters& parameters) {
  std::vector<Kind> kinds;
  for (const std::string& word : parameters.words.keys.texts())
    kinds.push_back(kind_of(Spelling(word), parameters.frequent));

  const HiddenState boundary{parameters.boundary(), boundary_kind};
  std::vector<Trigram> all;
  for (const auto& [words, tags] : sentences) {
    if (words.empty()) continue;
    all.push_back({boundary.tag, boundary, boundary, 1});
    for (std::size_t step = 0; step < words.size(); ++step) {
      Trigram& open = all.back();
      open.next = {parameters.tags.find(tags[step]),
                   kinds[parameters.words.keys.find(words[step])]};
      all.push_back({open.last.tag, open.next, boundary, 1});
    }
  }
  std::sort(all.begin(), all.end());
  std::vector<Trigram> distinct;
  for (std::size_t index = 0; index < all.size(); ++index) {
    if (index > 0 && all[index] == all[index - 1]) {
      ++distinct.back().count;
    } else {
      distinct.push_back(all[index]);
    }
  }
  return distinct;
}

}  // namespace

void require_tags(const Sentence& sentence, std::size_t index) {
  const auto& [words, tags] = sentence;
  if (tags.size() != words.size())
    fail("sentence {} has {} words but {} tags", index, words.size(), tags.size());
  const std::size_t blank = std::find(tags.begin(), tags.end(), "") - tags.begin();
  if (blank < tags.size()) fail("word {} of sentence {} has no tag", blank, index);
}

Parameters estimate(std::span<const Sentence> sentences) {
  Parameters parameters{.tags = tags_by_frequency(sentences)};
  for (std::size_t index = 0; index < sentences.size(); ++index) {
    require_tags(sentences[index], index);
    const auto& [words, tags] = sentences[index];
    for (std::size_t step = 0; step < words.size(); ++step)
      parameters.words.add(words[step], {parameters.tags.find(tags[step]), 1});
  }
  if (parameters.words.rows.empty()) fail("there are no tagged words to train on");

  const Describer describer(parameters);
  const TagTable& folded = describer.folded();
  for (const std::string& word : folded.keys.texts()) {
    if (total_weight(folded.find(word)) >= frequent_count) parameters.frequent.add(word);
  }
  parameters.features = fit_guesser(parameters, describer);
  parameters.trigrams = count_trigrams(sentences, parameters);
  return parameters;
}

}  // namespace onegin::tagging
