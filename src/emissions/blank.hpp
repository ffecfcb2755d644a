#pragma once

#include <cstddef>
#include <string>

#include "onegin/families.hpp"

namespace onegin {

/// The family that `shape` asks for in a column, or else its default. The regressors are the last
/// of the first `columns`.
std::string family_asked_for(const EmissionShape& shape, const Schema& schema, std::size_t column,
                             std::size_t columns);

}  // namespace onegin
