#pragma once

#include <span>
#include <vector>

#include "models/factorial/explanations.hpp"
#include "models/structures/chains.hpp"

namespace onegin {

/// A likely path of factorial chains. It keeps the best combinations of states, and reaches the
/// next row's by the `explanations` of its jump and by changing one chain at a time. Unlike an
/// update of one whole chain, that can trade one chain's effect for another's.
///
/// Once so narrow a search has lost the truth, it seldom comes back. So it favours the combinations
/// that `hints` do, which are T x K probabilities for each chain that look ahead too.
std::vector<State> beam_path(const Chains& chains, const Standardised& data,
                             const Explanations& explanations, std::span<const Matrix> hints);

}  // namespace onegin
