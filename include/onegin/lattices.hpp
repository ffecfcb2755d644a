#pragma once

#include <span>

#include "onegin/emissions.hpp"
#include "onegin/matrix.hpp"
#include "onegin/sequences.hpp"
#include "onegin/transitions.hpp"

// The tables of the textbook forward-backward algorithm, which Hmm never keeps. They are for those
// who build on them or check work done by hand; Hmm's own methods are much faster.

namespace onegin {

/// T x K: the log-likelihood of each row under each state. Labels are applied.
Matrix emission_lattice(const Emissions& emissions, const Sequences& data);

/// Both are T x K logarithms, and are minus infinity only where the probability is zero.
struct Lattices {
  Matrix forward;   ///< Of a sequence's rows up to and including this one, and the state.
  Matrix backward;  ///< Of its later rows, given the state.
};

/// The K columns of `log_likelihoods` are as `emission_lattice` gives them.
Lattices lattices(std::span<const double> start, const Transitions& transitions,
                  const Sequences& log_likelihoods);

}  // namespace onegin
