#include "inference/schedule.hpp"

#include <algorithm>
#include <numeric>

#include "base/parallel.hpp"
#include "inference/passes.hpp"

namespace onegin::inference {
namespace {

/// Longest first, and otherwise in the order of the data.
void sort_by_length(std::vector<Leg*>& legs) {
  const auto longer = [](const Leg* left, const Leg* right) { return left->rows > right->rows; };
  if (std::is_sorted(legs.begin(), legs.end(), longer)) return;
  const std::size_t longest = (*std::min_element(legs.begin(), legs.end(), longer))->rows;
  if (longest > 8 * legs.size()) return std::stable_sort(legs.begin(), legs.end(), longer);
  // Many short legs cost more to compare than to run, so they are counted instead.
  std::vector<std::size_t> places(longest + 1);
  for (const Leg* leg : legs) ++places[longest - leg->rows + 1];
  std::partial_sum(places.begin(), places.end(), places.begin());
  std::vector<Leg*> sorted(legs.size());
  for (Leg* leg : legs) sorted[places[longest - leg->rows]++] = leg;
  legs = std::move(sorted);
}

std::size_t total_rows(Legs legs) {
  std::size_t rows = 0;
  for (const Leg* leg : legs) rows += leg->rows;
  return rows;
}

/// The fewest rows that repay waking a thread, which takes some 30 microseconds.
std::size_t least_rows_per_part(const Problem& problem) {
  const std::size_t nanoseconds = 1 + problem.transitions.operators().nonzeros() / 32 +
                                  problem.states() * problem.evidence.columns() / 8;
  return 1 + 30000 / nanoseconds;
}

}  // namespace

std::size_t least_useful_lanes(const Problem& problem) {
  return problem.transitions.operators().dense() && problem.states() > 32 ? 7 : 4;
}

Schedule::Schedule(const Problem& problem, std::vector<Leg*> legs, std::size_t longest_in_lanes,
                   std::size_t most_parts)
    : problem_(problem), legs_(std::move(legs)) {
  sort_by_length(legs_);
  const std::size_t rows = total_rows(legs_);
  const std::size_t parts = std::clamp<std::size_t>(rows / least_rows_per_part(problem), 1,
                                                    std::min<std::size_t>(most_parts, 64));
  const std::size_t useful_lanes = least_useful_lanes(problem);
  std::size_t rows_done = 0;
  for (std::size_t first = 0; first < legs_.size(); first = batch_ends_.back()) {
    Legs batch = Legs(legs_).subspan(first, std::min(lanes, legs_.size() - first));
    const std::size_t steps = batch.front()->rows;
    if (steps > longest_in_lanes || total_rows(batch) < useful_lanes * steps)
      batch = batch.first(1);
    batch_ends_.push_back(first + batch.size());
    rows_done += total_rows(batch);
    if (rows_done * parts >= rows * (part_ends_.size() + 1) || rows_done == rows) {
      part_ends_.push_back(batch_ends_.size());
    }
  }
}

Legs Schedule::batches(std::size_t first, std::size_t end) const {
  const std::size_t begin = first == 0 ? 0 : batch_ends_[first - 1];
  return Legs(legs_).subspan(begin, batch_ends_[end - 1] - begin);
}

Legs Schedule::legs_of(std::size_t part) const {
  return batches(first_batch(part), part_ends_[part]);
}

void Schedule::run_part(std::size_t part, Paths paths, const BatchWork& work) const {
  // A model that needs the wide range mostly goes on needing it, so scaling is retried only now
  // and then.
  constexpr std::size_t retry_interval = 8;
  std::size_t wide_batches = 0;
  for (std::size_t index = first_batch(part); index < part_ends_[part]; ++index) {
    const Legs legs = batches(index, index + 1);
    if (paths == Paths::best) {
      work({problem_, legs, Arithmetic::best});
    } else if (wide_batches % retry_interval < 2 && work({problem_, legs, Arithmetic::scaled})) {
      wide_batches = 0;
    } else {
      work({problem_, legs, Arithmetic::wide});
      ++wide_batches;
    }
  }
}

void Schedule::run(Paths paths, const BatchWork& work) const {
  if (parts() == 1) return run_part(0, paths, work);
  parallel_for(parts(), problem_.threads, [&](std::size_t part) { run_part(part, paths, work); });
}

std::vector<Leg*> addresses(std::span<Leg> legs) {
  std::vector<Leg*> result;
  result.reserve(legs.size());
  for (Leg& leg : legs) result.push_back(&leg);
  return result;
}

void carry(const Problem& problem, std::vector<Leg*> legs, Paths paths, Direction direction,
           std::size_t fan) {
  Schedule(problem, std::move(legs)).run(paths, [&](const Batch& batch) {
    if (direction == Direction::backward) {
      const History<> emissions(batch, batch.emission_stride(), Keep::block);
      return BackwardPass(batch, emissions).run();
    }
    ForwardPass pass(batch, Keep::block, Keep::latest);
    pass.fan = fan;
    return pass.run();
  });
}

}  // namespace onegin::inference
