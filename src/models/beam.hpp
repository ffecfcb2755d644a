#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "models/structures/chains.hpp"
#include "onegin/sequences.hpp"

namespace onegin {

/// A likely path of factorial chains whose `effects`, K x D for each, add up to the `rows` of one
/// sequence but for standard normal noise. A row that begins with NaN is missing.
///
/// It keeps a few dozen combinations of states, and reaches the next row's by changing one chain at
/// a time. Unlike an update of one whole chain, that can trade one chain's effect for another's.
std::vector<State> beam_path(const Chains& chains, std::span<const Matrix> effects,
                             std::span<const double> rows);

}  // namespace onegin
