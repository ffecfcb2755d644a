#pragma once

#include <string>

#include "onegin/files.hpp"
#include "onegin/fit.hpp"
#include "onegin/hmm.hpp"

namespace onegin {

/// One line: how many steps and sequences there are.
std::string summary(const Census& census);

/// For a person to read: each state's parameters and expected duration, and the transitions. Large
/// models are abridged.
std::string summary(const Hmm& model);

/// The same with each state's share, the likelihood, and the numbers of states that were tried.
std::string summary(const Fit& fit);

/// One JSON object with the figures of a fit, its warnings and its model.
std::string to_json(const Fit& fit);

/// The states and transitions as a Graphviz graph.
std::string to_dot(const Hmm& model);

}  // namespace onegin
