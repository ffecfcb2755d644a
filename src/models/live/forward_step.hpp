#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "models/live/row_evidence.hpp"
#include "onegin/stream.hpp"

// The forward recursion on the state of a stream. It follows the rule of docs/exactness.md row by
// row: a step that scaled arithmetic cannot hold is repeated in wide arithmetic, and the weights
// stay wide until they have come close enough together again.

namespace onegin {

/// Weights in the form of StreamState::predicted.
std::vector<double> first_weights(std::span<const double> start, std::size_t nodes);

/// Updates the weights, and returns the row's log-likelihood given those before it. If that is
/// minus infinity, it changes nothing. The state's weights need a capacity of `panel_size`.
double forward_step(const Transitions& transitions, RowEvidence& evidence, std::size_t row,
                    StreamState& state);

/// The same from the row's log-likelihoods, `lanes` apart, if there are few states, none of them
/// silent, and scaled arithmetic is exact. Otherwise it changes nothing.
std::optional<double> step_in_registers(const Transitions& transitions, const double* logs,
                                        StreamState& state);

}  // namespace onegin
