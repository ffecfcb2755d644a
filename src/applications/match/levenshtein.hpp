#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "applications/match/encoder.hpp"

// Unit costs, for which the cells of the table differ by so little that they fit in bits or bytes.

namespace onegin::match {

std::size_t levenshtein_distance(const CodedPair& pair);
/// As PairAlignment spells them.
std::string levenshtein_edits(const CodedPair& pair);
/// Of one batch.
void levenshtein_distances(std::span<const TextPair> pairs, Tokens tokens, double* distances);

}  // namespace onegin::match
