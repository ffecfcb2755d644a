#include <algorithm>
#include <cstdint>

#include "base/numbers.hpp"
#include "inference/inference.hpp"
#include "inference/passes.hpp"
#include "inference/slices.hpp"

namespace onegin::inference {
namespace {

/// Follows the pointers back from each leg's last state. The lanes advance together, so that one's
/// wait for memory overlaps another's.
void trace_back(const ForwardPass& pass, State* out) {
  const Legs legs = pass.batch.legs();
  const std::size_t width = pass.batch.width();
  kernels::PerLane<std::size_t> states{};
  kernels::PerLane<State*> paths{};
  std::size_t running = 0;
  for (std::size_t step = pass.batch.steps(); step-- > 0;) {
    const std::uint16_t* pointers = pass.pointers[step];
    for (std::size_t lane = 0; lane < running; ++lane) {
      states[lane] = pointers[states[lane] * width + lane];
      paths[lane][step] = static_cast<State>(states[lane]);
    }
    for (; running < legs.size() && legs[running]->rows == step + 1; ++running) {
      const Leg& leg = *legs[running];
      states[running] = leg.last_state;
      paths[running] = out + leg.first;
      if (leg.own_rows() == leg.rows) paths[running][step] = leg.last_state;
    }
  }
}

}  // namespace

std::vector<double> viterbi(const Problem& problem, State* out) {
  const std::size_t longest = longest_in_lanes(problem, sizeof(std::uint16_t));
  Slices slices(problem, Paths::best, longest);
  const Slices::Rerun run = [&](std::vector<Leg*> legs) {
    Schedule(problem, std::move(legs), longest).run(Paths::best, [&](const Batch& batch) {
      const History<std::uint16_t> pointers(batch, batch.stride(), Keep::all);
      ForwardPass pass(batch, Keep::block, Keep::latest);
      pass.pointers = pointers.block(0);
      pass.run();
      trace_back(pass, out);
      return true;
    });
  };
  slices.prepare(Direction::forward);
  slices.prepare(Direction::backward);
  run(slices.legs());
  slices.settle(Direction::forward, run);
  slices.require_possible();

  // The exits only suggested where each slice ends. It must end where the next one begins.
  const Slices::Mend join_paths = [&](const Seam& seam) {
    const State state = out[seam.after->first];
    if (seam.before->last_state == state) return false;
    std::fill(seam.exit.begin(), seam.exit.end(), -infinity);
    seam.exit[state] = 0;
    return true;
  };
  std::vector<double> totals = slices.totals();
  slices.mend_all(Direction::backward, join_paths, run);
  return totals;
}

}  // namespace onegin::inference
