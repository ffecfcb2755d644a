#pragma once

#include <cstddef>
#include <vector>

#include "onegin/matrix.hpp"

namespace onegin {

/// For each row of a square matrix a different column, such that their entries have the largest
/// sum.
std::vector<std::size_t> best_matching(const Matrix& gains);

}  // namespace onegin
