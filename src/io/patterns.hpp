#pragma once

#include <span>
#include <string>
#include <vector>

namespace onegin::io {

/// A name that no file has may be a pattern, as too many files do not fit on a command line.
std::vector<std::string> expand_patterns(std::span<const std::string> patterns);

}  // namespace onegin::io
