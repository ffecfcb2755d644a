#pragma once

#include <string_view>
#include <vector>

#include "applications/tagger/context_tree.hpp"
#include "applications/tagger/parameters.hpp"
#include "applications/tagger/spelling.hpp"

namespace onegin::tagging {

/// A state that can emit some word, with the look-ups that do not depend on the neighbours.
struct Candidate : HiddenState {
  double emission = 1;  ///< The word's probability, up to a factor that its candidates share.
  double kind_given_tag = 0;
  ContextTree::Node kinds_given_tag = ContextTree::unseen;
  ContextTree::Node tags_after_tag = ContextTree::unseen;
  ContextTree::Node tags_after_state = ContextTree::unseen;
};

/// Of one word, the likeliest first.
using Candidates = std::vector<Candidate>;

/// The probabilities that follow from the parameters. A move to the next state is the product of
///
///     P(tag | last tag, last kind, earlier tag)  and  P(kind | tag, last tag, last kind),
///
/// each interpolated over the starts of its list of conditions. They are given in stages, so that
/// the decoder can share each stage among the paths that agree so far.
class Model {
 public:
  explicit Model(Parameters parameters);
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;

  const Parameters& parameters() const { return parameters_; }

  Candidates candidates(std::string_view word) const;
  /// What lies before and after a sentence.
  const Candidate& boundary() const { return boundary_; }

  /// Of the next tag, whatever the earlier one.
  double first_order(const Candidate& last, Tag tag) const {
    return tags_.probability(last.tags_after_state, tag,
                             tags_.probability(last.tags_after_tag, tag, priors_[tag]));
  }
  ContextTree::Node context(Tag earlier, const Candidate& last) const {
    return tags_.longer(last.tags_after_state, earlier);
  }
  double second_order(ContextTree::Node context, Tag tag, double first_order) const {
    return tags_.probability(context, tag, first_order);
  }
  double kind_probability(const Candidate& last, const Candidate& next) const {
    const ContextTree::Node after_tag = kinds_.longer(next.kinds_given_tag, last.tag);
    return kinds_.probability(kinds_.longer(after_tag, last.kind), next.kind,
                              kinds_.probability(after_tag, next.kind, next.kind_given_tag));
  }

  /// All the stages in one.
  double transition(Tag earlier, const Candidate& last, const Candidate& next) const {
    return second_order(context(earlier, last), next.tag, first_order(last, next.tag)) *
           kind_probability(last, next);
  }

 private:
  Candidate look_up(HiddenState state) const;

  Parameters parameters_;
  Describer describer_;
  ContextTree tags_;
  ContextTree kinds_;
  std::vector<double> priors_;  ///< Of each tag and of the boundary.
  Candidate boundary_;
};

}  // namespace onegin::tagging
