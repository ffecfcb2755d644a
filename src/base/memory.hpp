#pragma once

#include <cstddef>

namespace onegin {

/// The bytes that this process may use: the least of the machine's memory, its container's, and
/// the limits that `ulimit -v` and `ulimit -d` set.
std::size_t usable_memory();

}  // namespace onegin
