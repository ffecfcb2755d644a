#include <algorithm>
#include <cstdint>
#include <utility>

#include "base/numbers.hpp"
#include "inference/groups.hpp"
#include "inference/inference.hpp"
#include "inference/passes.hpp"
#include "inference/slices.hpp"

namespace onegin::inference {
namespace {

/// Follows the pointers back from each leg's last state. The lanes advance together, so that one's
/// wait for memory overlaps another's.
class Tracer {
 public:
  Tracer(const ForwardPass& pass, State* out)
      : batch_(pass.batch), pointers_(pass.pointers), out_(out) {}

  void run() {
    const Legs legs = batch_.legs();
    const bool plain = batch_.problem().nodes() == batch_.states();
    for (std::size_t lane = 0; lane < legs.size(); ++lane) {
      const Leg& leg = *legs[lane];
      states_[lane] = leg.last_state;
      paths_[lane] = out_ + leg.first;
      if (leg.own_rows() == leg.rows) out_[leg.last()] = leg.last_state;
      const std::size_t stop = lane + 1 < legs.size() ? legs[lane + 1]->rows - 1 : 0;
      if (plain && lane + 1 == lanes) {
        follow_all<lanes>(0, leg.rows - 1, std::make_index_sequence<lanes / 2>());
        follow_all<lanes>(lanes / 2, leg.rows - 1, std::make_index_sequence<lanes / 2>());
      } else if (plain && legs.size() == 1) {
        follow_all<1>(0, leg.rows - 1, std::make_index_sequence<1>());
      } else {
        follow(lane + 1, leg.rows - 1, stop);
      }
    }
  }

 private:
  /// The first `running` lanes, from `step` back to `stop`.
  void follow(std::size_t running, std::size_t step, std::size_t stop) {
    const std::size_t width = batch_.width();
    const std::size_t emitting = batch_.states();
    while (step-- > stop) {
      for (std::size_t lane = 0; lane < running; ++lane) {
        std::size_t node = states_[lane];
        do {
          node = pointers_[step][node * width + lane];
        } while (node >= emitting);
        states_[lane] = node;
        paths_[lane][step] = static_cast<State>(node);
      }
    }
  }

  /// The same without silent nodes, for as many lanes from `first` as fit in registers.
  template <std::size_t Width, std::size_t... Lane>
  void follow_all(std::size_t first, std::size_t from,
                  std::index_sequence<Lane...> /*lanes*/) const {
    std::size_t states[] = {states_[first + Lane]...};
    State* const* paths = &paths_[first];
    const std::ptrdiff_t stride = pointers_.stride;
    const std::uint16_t* pointers = pointers_[from] + first;
    for (std::size_t step = from; step-- > 0;) {
      pointers -= stride;
      ((states[Lane] = pointers[states[Lane] * Width + Lane]), ...);
      ((paths[Lane][step] = static_cast<State>(states[Lane])), ...);
    }
  }

  const Batch& batch_;
  kernels::PerStep<std::uint16_t> pointers_;
  State* out_;
  kernels::PerLane<std::size_t> states_{};
  kernels::PerLane<State*> paths_{};
};

void insist_on(State state, std::span<double> logs) {
  std::fill(logs.begin(), logs.end(), -infinity);
  logs[state] = 0;
}

std::vector<double> decode_group(const Problem& problem, State* out) {
  const std::size_t longest = longest_in_lanes(problem, sizeof(std::uint16_t));
  Slices slices(problem, Paths::best, longest);
  const Slices::Rerun run = [&](std::vector<Leg*> legs) {
    Schedule(problem, std::move(legs), longest).run(Paths::best, [&](const Batch& batch) {
      const History<std::uint16_t> pointers(batch, batch.stride(), Keep::all);
      ForwardPass pass(batch, Keep::block, Keep::latest);
      pass.pointers = pointers.block(0);
      pass.run();
      Tracer(pass, out).run();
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
    insist_on(state, seam.exit);
    return true;
  };
  std::vector<double> totals = slices.totals();
  slices.mend_all(Direction::backward, join_paths, run);
  if (Cuts* cuts = problem.cuts) {
    if (!cuts->exit.empty()) out[problem.rows() - 1] = slices.legs().back()->last_state;
    if (!cuts->entry.empty()) insist_on(out[0], cuts->returned);
  }
  return totals;
}

}  // namespace

std::vector<double> viterbi(const Problem& problem, State* out) {
  std::vector<double> totals;
  for_each_group(problem, [&](const Problem& group, std::size_t first) {
    std::vector<double> own = decode_group(group, out);
    if (first == 0) {
      totals = std::move(own);
      totals.reserve(problem.sequences());
    } else {
      totals.insert(totals.end(), own.begin(), own.end());
    }
  });
  return totals;
}

}  // namespace onegin::inference
