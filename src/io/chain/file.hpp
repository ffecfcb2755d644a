#pragma once

#include <string>

#include "io/model/json.hpp"
#include "onegin/chain.hpp"

namespace onegin::io {

MarkovChain read_chain(const Json& root);

/// The chain as a JSON value.
std::string chain_object(const MarkovChain& chain);

/// A list of the states' names.
std::string state_list(const MarkovChain& chain, std::span<const State> states);

/// The first line of a summary.
std::string chain_heading(const MarkovChain& chain);

}  // namespace onegin::io
