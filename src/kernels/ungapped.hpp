#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "onegin/matrix.hpp"

namespace onegin::kernels {

/// Finds the best-scoring stretch of a profile and a sequence without gaps, in 8-bit arithmetic.
struct UngappedProfile {
  /// `odds` is [code][node].
  explicit UngappedProfile(const Matrix& odds);

  /// In bits. It stops rising at `ceiling`.
  double best(std::span<const std::uint8_t> codes) const;

  static constexpr double units_per_bit = 4;
  static constexpr double ceiling = 255 / units_per_bit;
  static constexpr std::size_t most_vectors = 5;  ///< Of diagonals, in one sweep.
  static constexpr std::size_t widest_vector = 64;

  /// The nodes and then a barrier, repeated along each code's row so that diagonals wrap around.
  std::size_t period;
  std::size_t stride;
  std::vector<std::int8_t> scores;
};

}  // namespace onegin::kernels
