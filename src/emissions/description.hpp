#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "onegin/parameters.hpp"

// What can be done with the Description of any emissions, as Emissions::describe returns it.

namespace onegin {

/// The parameters that training may change. Constants, frozen elements and the zeros of
/// distributions do not count, and what states share counts once.
std::size_t free_parameters(const Description& description, const Estimation& estimation = {});

/// Whether a name in Estimation::frozen reaches these emissions or one of their parts.
bool has_parameter(const Description& description, const std::string& name);
/// The same for a name in Estimation::priors.
bool takes_prior(const Description& description, const std::string& name);

/// Emissions whose state k is state `states[k]` of these, which have `count` states. It may
/// reorder, drop and repeat them. What all states share stays shared.
Description select_states(const Description& description, std::size_t count,
                          std::span<const std::size_t> states);

}  // namespace onegin
