#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "onegin/fit.hpp"

// Structures that behave much as a plain model's chain does, and keep its zeros.

namespace onegin::training {

StructurePtr to_order(const Hmm& plain, std::size_t order);
StructurePtr to_covariates(const Hmm& plain, std::span<const double> centres);
StructurePtr to_durations(const Hmm& plain, Durations kind, std::size_t longest);
/// As yet it heeds none of its parents but itself.
HiddenChain to_coupled(const Hmm& plain, std::size_t chain, std::vector<std::size_t> parents);

}  // namespace onegin::training
