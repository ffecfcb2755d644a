#pragma once

#include <vector>

#include "models/factorial/explanations.hpp"
#include "models/structures/chains.hpp"

namespace onegin {

/// For each of some factorial chains, T x K probabilities of its states that rest on the jumps
/// between successive rows alone. Many sets of effects have nearly the sum of a row, but few sets
/// of switches that of its jump, and a mistake about one chain misleads no other.
///
/// They come from loopy belief propagation between the chains and the rows. A jump may also have
/// some other cause, whose weight `stray` is relative to that of a row in which nothing switches.
std::vector<Matrix> beliefs_from_jumps(const Chains& chains, const Standardised& data,
                                       const Explanations& explanations, double stray);

}  // namespace onegin
