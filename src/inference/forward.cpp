#include "inference/groups.hpp"
#include "inference/passes.hpp"
#include "inference/recursion.hpp"
#include "inference/slices.hpp"
#include "kernels/join.hpp"

namespace onegin::inference {
namespace {

bool filter_batch(const Batch& batch, double* out) {
  const ForwardPass pass(batch, Keep::block, Keep::block);
  const Scratch<> ones(batch.stride());
  for (std::size_t lane = 0; lane < batch.width(); ++lane)
    encode(batch, nullptr, ones.data(), lane);
  const Scratch<> probabilities(batch.block() * batch.states() * batch.width());
  // Filtering is smoothing with no evidence ahead.
  kernels::Join join{.arithmetic = batch.arithmetic(),
                     .width = batch.width(),
                     .states = batch.states(),
                     .nodes = batch.problem().nodes(),
                     .forward = pass.filtered.block(0).first,
                     .backward = {ones.data(), 0}};
  join.rows.fill(static_cast<double>(batch.block()));
  join.weights.fill(1);
  return pass.run([&](std::size_t first, std::size_t count) {
    join.steps = count;
    kernels::join(join, probabilities.data());
    batch.write(first, count, probabilities.data(), out);
  });
}

}  // namespace

std::vector<double> log_likelihoods(const Problem& problem) {
  std::vector<double> totals;
  totals.reserve(problem.sequences());
  for_each_group(problem, [&](const Problem& group, std::size_t /*first*/) {
    Slices slices(group, Paths::all, unlimited);
    slices.score();
    const std::vector<double> own = slices.totals();
    totals.insert(totals.end(), own.begin(), own.end());
  });
  return totals;
}

double weighted_total(const Problem& problem, std::span<const double> values) {
  double total = 0;
  for (std::size_t sequence = 0; sequence < values.size(); ++sequence) {
    if (problem.weight(sequence) > 0) total += problem.weight(sequence) * values[sequence];
  }
  return total;
}

void filter(const Problem& problem, double* out) {
  Slices slices(problem, Paths::all, unlimited);
  const Slices::Rerun run = [&](std::vector<Leg*> legs) {
    Schedule(problem, std::move(legs)).run(Paths::all, [&](const Batch& batch) {
      return filter_batch(batch, out);
    });
  };
  slices.prepare(Direction::forward);
  run(slices.legs());
  slices.settle(Direction::forward, run);
  slices.require_possible();
}

}  // namespace onegin::inference
