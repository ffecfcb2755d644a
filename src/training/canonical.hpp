#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "onegin/hmm.hpp"

namespace onegin::training {

/// The states by rising mean of the first column, or where that ties of the next. The
/// first `fixed` of them stay where they are.
std::vector<std::size_t> canonical_order(const Emissions& emissions, std::size_t fixed);

/// The model whose state k is state `order[k]` of this one. The copies of a state that is named
/// more than once share its probability.
Hmm reordered(const Hmm& model, std::span<const std::size_t> order);

}  // namespace onegin::training
