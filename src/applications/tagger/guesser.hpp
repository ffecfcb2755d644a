#pragma once

#include <vector>

#include "applications/tagger/parameters.hpp"
#include "applications/tagger/spelling.hpp"

// A log-linear model of a word's tag given its description. A feature has a weight only for the
// tags that it occurred with, which keeps the model small when tags are many.

namespace onegin::tagging {

/// Fits the weights to the distinct words of `parameters`. Each counts once, whatever its
/// frequency, as new words are like the rare ones.
TagTable fit_guesser(const Parameters& parameters, const Describer& describer);

/// The probability of each tag.
std::vector<double> guess(const Parameters& parameters, const Describer& describer,
                          const Spelling& spelling);

}  // namespace onegin::tagging
