#include "onegin/random.hpp"

namespace onegin {

// An odd multiplier near 2^64 / phi keeps the streams of neighbouring seeds far apart.
Random::Random(std::uint64_t seed, std::uint64_t stream)
    : std::mt19937_64(seed + stream * 0x9e3779b97f4a7c15) {}

double Random::uniform() { return static_cast<double>((*this)() >> 11) * 0x1p-53; }

double Random::normal() { return normal_(*this); }

std::size_t Random::choose(std::span<const double> weights, double total) {
  double remaining = uniform() * total;
  std::size_t chosen = 0;
  for (std::size_t index = 0; index < weights.size() && remaining >= 0; ++index) {
    if (weights[index] > 0) chosen = index;
    remaining -= weights[index];
  }
  return chosen;
}

}  // namespace onegin
