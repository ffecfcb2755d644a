#pragma once

#include <string>

#include "applications/match/model.hpp"

// The cheapest alignment.

namespace onegin::match {

double least_cost(const Model& model, const CodedPair& pair, Execution execution);

/// Also sets `edits`, as PairAlignment spells them.
double least_cost(const Model& model, const CodedPair& pair, Execution execution,
                  std::string& edits);

}  // namespace onegin::match
