#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "onegin/match.hpp"

namespace onegin::match {

/// Cuts pairs into runs of like work for the threads, by their sizes alone.
inline std::vector<std::span<const TextPair>> batches_of(std::span<const TextPair> pairs,
                                                         std::size_t most_cells) {
  constexpr std::size_t most_pairs = 4096;
  std::vector<std::span<const TextPair>> batches;
  while (!pairs.empty()) {
    std::size_t size = 0;
    for (std::size_t cells = 0; size < std::min(pairs.size(), most_pairs) && cells < most_cells;
         ++size) {
      cells += (pairs[size].first.size() + 1) * (pairs[size].second.size() + 1);
    }
    batches.push_back(pairs.first(size));
    pairs = pairs.subspan(size);
  }
  return batches;
}

}  // namespace onegin::match
