#pragma once

#include <string>
#include <variant>

#include "onegin/chain.hpp"
#include "onegin/classifier.hpp"
#include "onegin/match.hpp"
#include "onegin/profile.hpp"
#include "onegin/record.hpp"
#include "onegin/tagger.hpp"

namespace onegin {

using AnyModel = std::variant<RecordedModel, MarkovChain, Classifier, Tagger, Profile, PairHmm>;

/// Whichever kind a model file holds.
AnyModel load_any(const std::string& path);

/// For a person to read.
std::string summary(const AnyModel& model);
/// The text of its file.
std::string to_json(const AnyModel& model);
/// Throws Error unless it is an HMM or a Markov chain.
std::string to_dot(const AnyModel& model);

}  // namespace onegin
