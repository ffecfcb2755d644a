#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/fail.hpp"
#include "onegin/code.hpp"

namespace onegin::codes {

inline void require_bits(std::span<const std::uint8_t> bits) {
  for (std::size_t at = 0; at < bits.size(); ++at) {
    if (bits[at] > 1) fail("bit {} is {}; it must be 0 or 1", at, bits[at]);
  }
}

/// `first` is the position of the first of them in their stream.
inline void require_soft_values(std::span<const double> values, std::size_t first = 0) {
  for (std::size_t at = 0; at < values.size(); ++at) {
    if (std::abs(values[at]) > ConvolutionalCode::max_soft_value) {
      fail("soft value {} is {}; for a bit that is certain, give at most {}", first + at,
           values[at], ConvolutionalCode::max_soft_value);
    }
  }
}

}  // namespace onegin::codes
