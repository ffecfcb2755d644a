#include <algorithm>
#include <cmath>

#include "base/numbers.hpp"
#include "base/parallel.hpp"
#include "base/scratch.hpp"
#include "inference/lattice.hpp"
#include "inference/passes.hpp"
#include "inference/paths.hpp"
#include "inference/recursion.hpp"

// Dividing a row's likelihoods out of its posteriors would fail on the outliers that predictions
// are meant to find, so the weights from both sides are joined without them.

namespace onegin::inference {
namespace {

bool write_backward_logs(const Batch& batch, double* out) {
  const History<> emissions(batch, batch.emission_stride(), Keep::block);
  const BackwardPass pass(batch, emissions);
  return pass.run([&](std::size_t first, std::size_t count) {
    for (std::size_t lane = 0; lane < batch.legs().size(); ++lane) {
      const Leg& leg = *batch.legs()[lane];
      for (std::size_t step = first; step < std::min(first + count, leg.own_rows()); ++step) {
        decode(batch, pass.predicted.block(first)[step - first], lane,
               out + (leg.first + step) * batch.states());
      }
    }
  });
}

void write_backward_logs(const Problem& problem, double* out) {
  Slices slices(problem, Paths::all, unlimited);
  const Slices::Rerun run = [&](std::vector<Leg*> legs) {
    Schedule(problem, std::move(legs)).run(Paths::all, [&](const Batch& batch) {
      return write_backward_logs(batch, out);
    });
  };
  slices.prepare(Direction::forward);
  slices.prepare(Direction::backward);
  run(slices.legs());
  slices.settle(Direction::backward, run);
}

double log_total(const Lattice::Choices& choices) {
  if (choices.weights.empty()) return -infinity;
  return choices.logarithms ? log_sum_exp(choices.weights) : std::log(sum(choices.weights));
}

void add_forward_logs(const Problem& problem, const Lattice& lattice, const Leg& leg, double* out) {
  const std::size_t states = problem.states();
  const Scratch room(problem.nodes());
  const bool opens = leg.first == problem.offsets[leg.sequence];
  for (std::size_t row = leg.first + (opens ? 0 : 1); row <= leg.last(); ++row) {
    for (std::size_t state = 0; state < states; ++state) {
      out[row * states + state] +=
          row == leg.first
              ? std::log(problem.start[state])
              : log_total(lattice.before(row - 1, static_cast<State>(state), room.data()));
    }
  }
}

}  // namespace

void predict(const Problem& problem, Given given, double* out) {
  Lattice lattice(problem, Paths::all);
  if (given == Given::other_rows) {
    write_backward_logs(problem, out);
  } else {
    std::fill_n(out, problem.rows() * problem.states(), 0.0);
  }
  lattice.walk_back(problem.rows(), [&](Legs legs) {
    parallel_for(legs.size(), problem.threads,
                 [&](std::size_t leg) { add_forward_logs(problem, lattice, *legs[leg], out); });
  });
}

}  // namespace onegin::inference
