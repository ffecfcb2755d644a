#include "applications/tagger/context_tree.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace onegin::tagging {

ContextTree::ContextTree(std::vector<Observation> observations, std::size_t outcomes) {
  std::sort(
      observations.begin(), observations.end(),
      [](const Observation& one, const Observation& other) { return one.context < other.context; });
  std::vector<std::uint32_t> tally(outcomes);
  grow(observations, 0, tally);
}

/// The observations agree in their first `depth` symbols. `tally` is zero before and after.
ContextTree::Node ContextTree::grow(std::span<const Observation> observations, std::size_t depth,
                                    std::vector<std::uint32_t>& tally) {
  // Accuracy on English development text is level from 4 to 10.
  constexpr double reserve_per_outcome = 6;
  std::vector<Slot> entries;
  double total = 0;
  for (const auto& [context, outcome, count] : observations) {
    if (tally[outcome] == 0) entries.push_back({outcome});
    tally[outcome] += count;
    total += count;
  }
  for (Slot& entry : entries) entry.value = std::exchange(tally[entry.key], 0);
  const double reserve = reserve_per_outcome * static_cast<double>(entries.size());
  const auto node = static_cast<Node>(nodes_.size());
  nodes_.push_back({store(entries), {}, 1 / (total + reserve), reserve / (total + reserve)});
  if (depth == observations[0].context.size()) return node;

  entries.clear();
  for (auto begin = observations.begin(); begin != observations.end();) {
    const std::int32_t symbol = begin->context[depth];
    const auto end = std::find_if(begin, observations.end(), [&](const Observation& observation) {
      return observation.context[depth] != symbol;
    });
    entries.push_back({symbol, grow({begin, end}, depth + 1, tally)});
    begin = end;
  }
  nodes_[node].children = store(entries);
  return node;
}

ContextTree::Table ContextTree::store(std::span<const Slot> entries) {
  const auto size = static_cast<std::uint32_t>(std::bit_ceil(2 * entries.size() - 1));
  const Table table{static_cast<std::uint32_t>(slots_.size()), size - 1};
  slots_.resize(slots_.size() + size);
  for (const Slot& entry : entries) {
    Slot& home = slots_[table.first + (entry.key & table.mask)];
    if (home.key < 0) {
      home = entry;
    } else {
      const auto spilt = static_cast<std::uint32_t>(slots_.size());
      slots_.push_back({entry.key, entry.value, std::exchange(home.next, spilt)});
    }
  }
  return table;
}

}  // namespace onegin::tagging
