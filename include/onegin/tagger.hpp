#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "onegin/execution.hpp"

namespace onegin {

namespace tagging {
class Model;
}

/// Words in UTF-8 and, where they are known, a tag for each.
struct Sentence {
  std::vector<std::string> words;
  std::vector<std::string> tags;
};

/// How many words got the tag that they should have.
struct TagAccuracy {
  struct Share {
    std::size_t words = 0;
    std::size_t right = 0;

    /// NaN if there are no words.
    double fraction() const { return static_cast<double>(right) / static_cast<double>(words); }
  };

  Share known;  ///< Words that occur in the training text, in the same spelling.
  Share unknown;

  Share all() const { return {known.words + unknown.words, known.right + unknown.right}; }
};

/// A second-order hidden Markov model of words and their tags, for any script and tag set
/// (docs/tag.md). Immutable, cheap to copy and safe to share among threads.
class Tagger {
 public:
  /// Throws Error unless there are words, and each has a tag.
  static Tagger train(std::span<const Sentence> sentences);

  /// The most frequent first.
  std::span<const std::string> tags() const;
  /// Whether the word occurs in the training text.
  bool knows(const std::string& word) const;

  /// Gives each sentence its most probable tags, in place of any that it has. One call for many
  /// sentences is much faster than a call for each.
  void tag(std::span<Sentence> sentences, Execution execution = {}) const;
  /// Tags the words afresh, and adds the comparison with their own tags to `so_far`.
  TagAccuracy accuracy(std::span<const Sentence> sentences, Execution execution = {},
                       TagAccuracy so_far = {}) const;
  /// What `tag` maximises: the log-probability of the tags and the words together, up to a term
  /// that depends only on the words. Minus infinity if a word cannot have its tag.
  double score(const Sentence& sentence) const;

  explicit Tagger(std::shared_ptr<const tagging::Model> model) : model_(std::move(model)) {}
  const tagging::Model& model() const { return *model_; }

 private:
  std::shared_ptr<const tagging::Model> model_;
};

}  // namespace onegin
