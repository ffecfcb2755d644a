#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "io/summary/grid.hpp"
#include "onegin/record.hpp"

// The parts of a summary, which the terminal and HTML share.

namespace onegin::io {

/// Lines that say what kind of model it is.
std::string model_heading(const Hmm& model);

/// Each state's parameters, and the transitions. `shares` and `intervals` may be empty.
Grid model_grid(const Hmm& model, std::span<const double> shares, const NamedBounds& intervals);

Grid candidates_grid(std::span<const Candidate> candidates, std::size_t chosen);

/// Whether the choice among them went by neither BIC nor AIC.
bool has_other_criterion(std::span<const Candidate> candidates);

/// Lines with the likelihood, and how the fit ended.
std::string fit_outcome(const FitRecord& record);

}  // namespace onegin::io
