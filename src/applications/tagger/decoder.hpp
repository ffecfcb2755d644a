#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "applications/tagger/model.hpp"

namespace onegin::tagging {

/// Viterbi's algorithm over the pairs of tags that two successive words can have. The engine's own
/// visits every state at every step, and there are thousands of times more of those.
class Decoder {
 public:
  /// Borrows `model`.
  explicit Decoder(const Model& model) : model_(model) {}

  /// The most probable tags of a sentence, valid until the next call.
  std::span<const Tag> decode(std::span<const Candidates* const> words);

 private:
  /// The best path that ends in a tag of one word and then a tag of the next.
  struct Pair {
    double weight = 0;  ///< Relative to the other pairs of these words.
    ContextTree::Node context = ContextTree::unseen;
  };

  void advance(std::span<const Candidate> last, std::span<const Candidate> next);

  const Model& model_;
  std::vector<Pair> pairs_;  ///< [last word's tag][earlier word's tag]
  std::vector<Pair> next_pairs_;
  /// For each word, [its tag][last word's tag]: which of the earlier word's tags was best.
  std::vector<std::uint8_t> choices_;
  std::vector<Tag> path_;
};

}  // namespace onegin::tagging
