#pragma once

#include "command.hpp"
#include "onegin/dataset.hpp"
#include "onegin/fit.hpp"

namespace onegin::cli {

Option states_option(StateRange& states);
Option family_option(Choices& choices);

/// What model to fit and how to train it, for every command that trains one.
void add_fit_options(Command& command, FitOptions& options, Choices& choices);

}  // namespace onegin::cli
