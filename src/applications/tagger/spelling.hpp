#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "applications/tagger/parameters.hpp"

namespace onegin::tagging {

/// The ways in which the tagger looks at a word.
struct Spelling {
  explicit Spelling(std::string_view word);

  bool capitalised() const { return shape.starts_with('A') || shape.starts_with('B'); }

  std::string_view word;
  std::string lower;
  /// A sign for each of the first runs of like characters: "Aa-0" for "Boeing-747".
  std::string shape;
};

Kind kind_of(const Spelling& spelling, const Dictionary& frequent);

/// The same counts, with the words that differ only in case taken together.
TagTable fold_case(const TagTable& words);

/// Names the evidence on a word's tag other than the word's own counts, so that a word of the
/// training text is described as it would be if it were new.
class Describer {
 public:
  /// Takes a feature's name and its strength, from 0 to 1.
  using Visit = std::function<void(std::string_view, double)>;

  /// Borrows `parameters`, and reads its tags and words.
  explicit Describer(const Parameters& parameters)
      : parameters_(parameters), folded_(fold_case(parameters.words)) {}

  void describe(const Spelling& spelling, const Visit& visit) const;

  const TagTable& folded() const { return folded_; }

 private:
  /// The commonest tag of a word in lower case; empty if it is unknown.
  std::string_view usual_tag(std::string_view lower) const;

  const Parameters& parameters_;
  TagTable folded_;
};

}  // namespace onegin::tagging
