#pragma once

#include <string>

#include "onegin/hmm.hpp"

namespace onegin::io {

/// The nodes and edges of a Graphviz graph, for a model with a structure.
std::string structure_dot(const Hmm& model);

}  // namespace onegin::io
