#include "onegin/lattices.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/fail.hpp"
#include "emissions/observed.hpp"
#include "inference/recursion.hpp"
#include "onegin/families.hpp"

namespace onegin {
namespace {

using inference::Direction;

/// Writes the log weights with which a sweep over one sequence reaches each of its rows. Wide
/// arithmetic keeps states however far they are behind the leader.
void record_sweep(const inference::Batch& batch, Direction direction, const double* entry,
                  Matrix& out) {
  constexpr std::size_t lane = 0;
  const bool forward = direction == Direction::forward;
  const Scratch<> emissions(batch.block() * batch.stride());
  const Scratch<> offsets(batch.block());
  const Scratch<> filtered(batch.stride());
  inference::Recursion recursion(batch, direction);
  recursion.begin(lane, entry);
  for (std::size_t done = 0; done < batch.steps(); done += batch.block()) {
    const std::size_t count = std::min(batch.block(), batch.steps() - done);
    const std::size_t first = forward ? done : batch.steps() - done - count;
    batch.load(first, count, emissions.data(), offsets.data());
    for (std::size_t taken = 0; taken < count; ++taken) {
      const std::size_t step = forward ? taken : count - 1 - taken;
      const std::span<double> row = out.row(batch.legs().front()->first + first + step);
      const double scale = recursion.log_scale(lane) + recursion.log_offset(lane);
      for (std::size_t state = 0; state < row.size(); ++state) {
        row[state] = inference::decode(batch, recursion.predicted(), state, lane) + scale;
      }
      recursion.run({.count = 1,
                     .emissions = {&emissions[step * batch.stride()]},
                     .offsets = {&offsets[step]},
                     .filtered = {filtered.data()}});
    }
  }
}

}  // namespace

Matrix emission_lattice(const Emissions& emissions, const Sequences& data) {
  constexpr std::size_t tiles = 16;
  const Observed observed(emissions, data);
  const std::size_t states = emissions.states();
  Matrix result = Matrix::unset(data.rows(), states);
  const Scratch<> logs(tiles * states * lanes);
  for (std::size_t first = 0; first < data.rows(); first += tiles * lanes) {
    kernels::Block block{.tiles = tiles};
    for (std::size_t lane = 0; lane < lanes; ++lane) block.first[lane] = first + lane * tiles;
    observed.log_likelihoods(block, logs.data());
    for (std::size_t row = 0; row < std::min(tiles * lanes, data.rows() - first); ++row) {
      for (std::size_t state = 0; state < states; ++state) {
        result(first + row, state) = logs[(row % tiles * states + state) * lanes + row / tiles];
      }
    }
  }
  return result;
}

Lattices lattices(std::span<const double> start, const Transitions& transitions,
                  const Sequences& log_likelihoods) {
  const std::size_t states = transitions.states();
  if (start.size() != states) {
    fail("the start has {} states, but the transitions have {}", start.size(), states);
  }
  const EmissionsPtr emissions = precomputed(states);
  const Observed observed(*emissions, log_likelihoods);
  const inference::Problem problem = observed.problem(start, transitions, 1);
  std::vector<double> log_start;
  for (const double probability : start) log_start.push_back(std::log(probability));

  Lattices result{Matrix::unset(problem.rows(), states), Matrix::unset(problem.rows(), states)};
  for (std::size_t sequence = 0; sequence < problem.sequences(); ++sequence) {
    if (problem.length(sequence) == 0) continue;
    inference::Leg leg{sequence, problem.offsets[sequence], problem.length(sequence)};
    inference::Leg* const legs[] = {&leg};
    const inference::Batch batch(problem, legs, kernels::Arithmetic::wide);
    record_sweep(batch, Direction::forward, log_start.data(), result.forward);
    record_sweep(batch, Direction::backward, nullptr, result.backward);
  }
  const Matrix own = emission_lattice(*emissions, log_likelihoods);
  const std::span<double> forward = result.forward.values();
  for (std::size_t index = 0; index < forward.size(); ++index)
    forward[index] += own.values()[index];
  return result;
}

}  // namespace onegin
