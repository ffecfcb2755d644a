#pragma once

#include <string>

#include "io/model/json.hpp"
#include "onegin/match.hpp"

namespace onegin::io {

/// The root of a file whose "model" is "pair".
PairHmm read_pair_hmm(const Json& root);

/// The model as a JSON value.
std::string pair_hmm_object(const PairHmm& model);

}  // namespace onegin::io
