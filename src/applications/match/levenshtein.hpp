#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "applications/match/encoder.hpp"

// Unit costs, for which the cells of the table differ by so little that they fit in bits or bytes.

namespace onegin::match {

std::size_t levenshtein_distance(const CodedPair& pair);
/// Also sets `edits`, as PairAlignment spells them.
std::size_t levenshtein_distance(const CodedPair& pair, std::string& edits);
/// The same for one batch. `edits` are null, or empty.
void levenshtein_distances(std::span<const TextPair> pairs, Tokens tokens, double* distances,
                           std::string* edits);

}  // namespace onegin::match
