#include "applications/tagger/model.hpp"

#include <algorithm>
#include <utility>

#include "applications/tagger/guesser.hpp"
#include "base/numbers.hpp"

namespace onegin::tagging {
namespace {

/// What the guess is worth beside a word's own counts, in occurrences.
constexpr double guess_count = 0.5;
/// A word cannot have a tag that is less likely than this, relative to its likeliest,
constexpr double least_share = 0.003;
/// nor more tags than this.
constexpr std::size_t most_tags_of_word = 16;

std::vector<TagWeight> likeliest(std::span<const double> weights) {
  const double least = least_share * weights[argmax(weights)];
  std::vector<TagWeight> kept;
  for (Tag tag = 0; std::cmp_less(tag, weights.size()); ++tag) {
    if (weights[tag] >= least) kept.push_back({tag, weights[tag]});
  }
  std::sort(kept.begin(), kept.end(), [](const TagWeight& one, const TagWeight& other) {
    return std::pair(other.weight, one.tag) < std::pair(one.weight, other.tag);
  });
  kept.resize(std::min(kept.size(), most_tags_of_word));
  return kept;
}

ContextTree tag_tree(const Parameters& parameters) {
  std::vector<ContextTree::Observation> observations;
  for (const auto& [earlier, last, next, count] : parameters.trigrams)
    observations.push_back({{last.tag, last.kind, earlier}, next.tag, count});
  return {std::move(observations), parameters.tags.texts().size() + 1};
}

ContextTree kind_tree(const Parameters& parameters) {
  std::vector<ContextTree::Observation> observations;
  for (const auto& [earlier, last, next, count] : parameters.trigrams)
    observations.push_back({{next.tag, last.tag, last.kind}, next.kind, count});
  return {std::move(observations), parameters.kinds()};
}

}  // namespace

Model::Model(Parameters parameters)
    : parameters_(std::move(parameters)),
      describer_(parameters_),
      tags_(tag_tree(parameters_)),
      kinds_(kind_tree(parameters_)),
      boundary_(look_up({parameters_.boundary(), boundary_kind})) {
  for (Tag tag = 0; tag <= boundary_.tag; ++tag)
    priors_.push_back(tags_.probability(ContextTree::root, tag, 1.0 / (boundary_.tag + 1)));
}

Candidates Model::candidates(std::string_view word) const {
  const Spelling spelling(word);
  const Kind kind = kind_of(spelling, parameters_.frequent);
  std::vector<double> counts = guess(parameters_, describer_, spelling);
  for (const auto& [tag, count] : parameters_.words.find(word)) counts[tag] += count / guess_count;
  Candidates candidates;
  for (const auto& [tag, count] : likeliest(counts)) {
    Candidate& candidate = candidates.emplace_back(look_up({tag, kind}));
    // By Bayes's rule, P(word | state) is in proportion to P(tag | word) / P(state).
    candidate.emission = count / (priors_[tag] * candidate.kind_given_tag);
  }
  return candidates;
}

Candidate Model::look_up(HiddenState state) const {
  const double uniform = 1 / static_cast<double>(parameters_.kinds());
  Candidate candidate{state};
  candidate.kinds_given_tag = kinds_.longer(ContextTree::root, state.tag);
  candidate.kind_given_tag =
      kinds_.probability(candidate.kinds_given_tag, state.kind,
                         kinds_.probability(ContextTree::root, state.kind, uniform));
  candidate.tags_after_tag = tags_.longer(ContextTree::root, state.tag);
  candidate.tags_after_state = tags_.longer(candidate.tags_after_tag, state.kind);
  return candidate;
}

}  // namespace onegin::tagging
