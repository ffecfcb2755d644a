#pragma once

#include <cstddef>

#include "onegin/hmm.hpp"

namespace onegin::training {

/// Trains two-state factorial chains with additive emissions, and takes out the one that is missed
/// least until `chains` are left. Spare chains make up for a wrong baseline and for effects that
/// the start lacks, from which EM with the right number does not recover. No row may be partly
/// missing.
Hmm without_surplus_chains(Hmm model, const Sequences& data, std::size_t chains);

}  // namespace onegin::training
