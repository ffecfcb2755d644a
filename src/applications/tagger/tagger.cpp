#include "onegin/tagger.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "applications/tagger/decoder.hpp"
#include "applications/tagger/training.hpp"
#include "base/numbers.hpp"
#include "base/parallel.hpp"

namespace onegin {
namespace {

using tagging::Candidates;
using tagging::Tag;

/// Calls `task(begin, end)` with ranges that are long enough to be worth a thread.
template <class Task>
void for_ranges(std::size_t count, Execution execution, const Task& task) {
  constexpr std::size_t range = 256;
  parallel_for(divide_up(count, range), execution.threads, [&](std::size_t index) {
    task(index * range, std::min(count, (index + 1) * range));
  });
}

/// The best tag of every word, one sentence after another. Each distinct word is looked up only
/// once.
std::vector<Tag> best_tags(const tagging::Model& model, std::span<const Sentence> sentences,
                           Execution execution) {
  Dictionary vocabulary;
  std::vector<std::int32_t> codes;
  std::vector<std::size_t> offsets{0};
  for (const Sentence& sentence : sentences) {
    for (const std::string& word : sentence.words) codes.push_back(vocabulary.add(word));
    offsets.push_back(codes.size());
  }

  std::vector<Candidates> candidates(vocabulary.texts().size());
  for_ranges(candidates.size(), execution, [&](std::size_t begin, std::size_t end) {
    for (std::size_t code = begin; code < end; ++code)
      candidates[code] = model.candidates(vocabulary.texts()[code]);
  });

  std::vector<Tag> tags(codes.size());
  for_ranges(sentences.size(), execution, [&](std::size_t begin, std::size_t end) {
    tagging::Decoder decoder(model);
    std::vector<const Candidates*> words;
    for (std::size_t index = begin; index < end; ++index) {
      words.clear();
      for (std::size_t at = offsets[index]; at < offsets[index + 1]; ++at)
        words.push_back(&candidates[codes[at]]);
      const std::span<const Tag> path = decoder.decode(words);
      std::copy(path.begin(), path.end(), tags.data() + offsets[index]);
    }
  });
  return tags;
}

}  // namespace

Tagger Tagger::train(std::span<const Sentence> sentences) {
  return Tagger(std::make_shared<tagging::Model>(tagging::estimate(sentences)));
}

std::span<const std::string> Tagger::tags() const { return model_->parameters().tags.texts(); }

bool Tagger::knows(const std::string& word) const {
  return model_->parameters().words.keys.find(word) >= 0;
}

void Tagger::tag(std::span<Sentence> sentences, Execution execution) const {
  const std::vector<Tag> best = best_tags(*model_, sentences, execution);
  const Tag* next = best.data();
  for (Sentence& sentence : sentences) {
    sentence.tags.resize(sentence.words.size());
    for (std::string& tag : sentence.tags) tag = tags()[*next++];
  }
}

TagAccuracy Tagger::accuracy(std::span<const Sentence> sentences, Execution execution,
                             TagAccuracy so_far) const {
  const std::vector<Tag> best = best_tags(*model_, sentences, execution);
  const Tag* next = best.data();
  for (std::size_t index = 0; index < sentences.size(); ++index) {
    const Sentence& sentence = sentences[index];
    tagging::require_tags(sentence, index);
    for (std::size_t step = 0; step < sentence.words.size(); ++step) {
      TagAccuracy::Share& share = knows(sentence.words[step]) ? so_far.known : so_far.unknown;
      ++share.words;
      if (tags()[*next++] == sentence.tags[step]) ++share.right;
    }
  }
  return so_far;
}

double Tagger::score(const Sentence& sentence) const {
  tagging::require_tags(sentence, 0);
  tagging::Candidate last = model_->boundary();
  Tag earlier = last.tag;
  double total = 0;
  for (std::size_t step = 0; step < sentence.words.size(); ++step) {
    const Candidates candidates = model_->candidates(sentence.words[step]);
    const auto next = std::find_if(candidates.begin(), candidates.end(), [&](const auto& state) {
      return tags()[state.tag] == sentence.tags[step];
    });
    if (next == candidates.end()) return -infinity;
    total += std::log(model_->transition(earlier, last, *next) * next->emission);
    earlier = std::exchange(last, *next).tag;
  }
  return total + std::log(model_->transition(earlier, last, model_->boundary()));
}

}  // namespace onegin
