#pragma once

#include <cstddef>
#include <limits>
#include <span>
#include <vector>

#include "base/fail.hpp"
#include "onegin/sequences.hpp"

// The states of several hidden chains of the given sizes, numbered with the first varying slowest.

namespace onegin {

/// Throws Error if a State cannot hold them.
inline std::size_t count_combinations(std::span<const std::size_t> sizes) {
  double count = 1;
  for (const std::size_t size : sizes) count *= static_cast<double>(size);
  if (count > std::numeric_limits<State>::max()) {
    fail(
        "{} hidden chains are too large to hold: they have {:.3g} combinations of states, and the "
        "limit is {}",
        sizes.size(), count, std::numeric_limits<State>::max());
  }
  return static_cast<std::size_t>(count);
}

/// Each chain's state in one combination.
inline std::vector<std::size_t> split_combination(std::span<const std::size_t> sizes,
                                                  std::size_t combination) {
  std::vector<std::size_t> states(sizes.size());
  for (std::size_t chain = sizes.size(); chain-- > 0; combination /= sizes[chain]) {
    states[chain] = combination % sizes[chain];
  }
  return states;
}

/// One chain's state in each combination.
inline std::vector<std::size_t> states_of_chain(std::span<const std::size_t> sizes,
                                                std::size_t chain) {
  const std::size_t run = count_combinations(sizes.subspan(chain + 1));
  std::vector<std::size_t> states(count_combinations(sizes));
  for (std::size_t index = 0; index < states.size(); ++index) {
    states[index] = index / run % sizes[chain];
  }
  return states;
}

}  // namespace onegin
