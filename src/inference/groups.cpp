#include "inference/groups.hpp"

#include <algorithm>

#include "onegin/error.hpp"

namespace onegin::inference {

void for_each_group(const Problem& problem,
                    const std::function<void(const Problem&, std::size_t first)>& work) {
  constexpr std::size_t group_size = 1 << 15;
  if (problem.sequences() <= group_size) return work(problem, 0);
  Cuts none;
  Cuts& outer = problem.cuts == nullptr ? none : *problem.cuts;
  for (std::size_t first = 0; first < problem.sequences(); first += group_size) {
    const std::size_t count = std::min(group_size, problem.sequences() - first);
    Cuts cuts;
    if (first == 0) cuts.entry = outer.entry;
    if (first + count == problem.sequences()) cuts.exit = outer.exit;
    Problem group = problem;
    group.offsets = problem.offsets.subspan(first, count + 1);
    if (!problem.weights.empty()) group.weights = problem.weights.subspan(first, count);
    group.cuts = &cuts;
    try {
      work(group, first);
    } catch (const ImpossibleSequence& error) {
      throw ImpossibleSequence(first + error.sequence, error.step);
    }
    if (first == 0) outer.returned = cuts.returned;
    outer.reached = cuts.reached;
  }
}

}  // namespace onegin::inference
