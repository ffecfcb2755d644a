#pragma once

#include "emissions/observed.hpp"
#include "onegin/hmm.hpp"

namespace onegin {

/// A model's expansion and some data, as a problem for the recursions. Borrows both.
struct Posed {
  Posed(const Expansion& chain, const Sequences& data, Execution execution)
      : observed(*chain.emissions, data, chain.reported),
        problem(observed.problem(chain.start, chain.transitions, execution.threads)) {
    problem.end = chain.end;
  }
  Posed(const Hmm& model, const Sequences& data, Execution execution)
      : Posed(model.expansion(), data, execution) {}

  /// For results per row, which the weights of the sequences do not concern.
  inference::Problem unweighted() const {
    inference::Problem plain = problem;
    plain.weights = {};
    return plain;
  }

  Observed observed;
  inference::Problem problem;
};

}  // namespace onegin
