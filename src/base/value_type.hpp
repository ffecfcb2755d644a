#pragma once

#include <cstdint>

#include "onegin/sequences.hpp"

namespace onegin {

/// Calls `function` with `values` as a pointer to their real type.
template <class Function>
auto with_typed(const void* values, ValueType type, Function function) {
  switch (type) {
    case ValueType::float32:
      return function(static_cast<const float*>(values));
    case ValueType::int64:
      return function(static_cast<const std::int64_t*>(values));
    case ValueType::int32:
      return function(static_cast<const std::int32_t*>(values));
    case ValueType::uint8:
      return function(static_cast<const std::uint8_t*>(values));
    case ValueType::float64:
      break;
  }
  return function(static_cast<const double*>(values));
}

}  // namespace onegin
