#pragma once

#include <cstddef>
#include <vector>

#include "onegin/matrix.hpp"

namespace onegin::training {

/// A jump between successive rows that comes again and again, either way up.
struct JumpSize {
  std::vector<double> size;
  double count = 0;
};

/// The `count` sizes that best explain `jumps`, which are in order of time and have standard normal
/// noise. They are a mixture of those, of no jump at all, and of rare ones of any size.
///
/// Each size is added where it gains most. Where none would, the size whose rises and falls
/// alternate least is taken to be that of two chains.
std::vector<JumpSize> find_jump_sizes(const Matrix& jumps, std::size_t count);

}  // namespace onegin::training
