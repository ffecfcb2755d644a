#pragma once

#include <cstddef>
#include <functional>

#include "inference/inference.hpp"

namespace onegin::inference {

/// Calls `work` with successive groups of the problem's sequences, and the first of each.
///
/// Running a sequence takes some 100 bytes, which for millions of short ones would be more than
/// the data. Rows keep their numbers, so a group's offsets do not begin at 0.
void for_each_group(const Problem& problem,
                    const std::function<void(const Problem&, std::size_t first)>& work);

}  // namespace onegin::inference
