#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <span>

namespace onegin {

/// A seeded generator, usable with the distributions of <random>.
class Random : public std::mt19937_64 {
 public:
  /// The streams of one seed are independent, so that parallel work can be repeated exactly.
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0);

  /// From 0 up to 1.
  double uniform();
  double normal();
  /// An index drawn in proportion to `weights`, whose sum is `total`.
  std::size_t choose(std::span<const double> weights, double total = 1);

 private:
  std::normal_distribution<double> normal_;
};

}  // namespace onegin
