#pragma once

#include <string>

#include "common.hpp"

namespace onegin::cli {

/// The name of the data, without their folder.
std::string report_title(const Input& input);

}  // namespace onegin::cli
