#include "training/search/assignment.hpp"

#include <algorithm>
#include <numeric>

#include "base/matching.hpp"
#include "base/moments.hpp"
#include "base/scratch.hpp"
#include "emissions/blocks.hpp"
#include "emissions/observed.hpp"

namespace onegin::training {
namespace {

void renumber(std::span<State> assignment, std::span<const std::size_t> numbers) {
  for (State& state : assignment) state = static_cast<State>(numbers[state]);
}

}  // namespace

std::vector<double> emission_statistics(const Emissions& emissions, const Sequences& data,
                                        std::span<const State> assignment, double blur) {
  const std::size_t states = emissions.states();
  const Observed observed(emissions, data);
  const Scratch weights(block_tiles * states * lanes);
  const double background = blur / static_cast<double>(states);
  std::vector<double> statistics(layout_size(emissions.statistics_layout()));
  for_each_block(data.rows(), [&](const kernels::Block& block) {
    std::fill_n(weights.data(), block.tiles * states * lanes, 0.0);
    for_each_row(block, data.rows(), [&](std::size_t row, std::size_t tile, std::size_t lane) {
      double* weight = &weights[tile * states * lanes + lane];
      for (std::size_t state = 0; state < states; ++state) weight[state * lanes] = background;
      if (assignment[row] != unlabelled) weight[assignment[row] * lanes] += 1 - blur;
    });
    observed.accumulate(block, weights.data(), statistics);
  });
  return statistics;
}

Statistics chain_statistics(const Transitions& transitions, const Sequences& data,
                            std::span<const State> assignment) {
  const std::size_t states = transitions.states();
  Statistics statistics{.start = std::vector<double>(states, 1),
                        .end = std::vector<double>(states)};
  Matrix moves = Matrix::filled(states, states, 1 / static_cast<double>(states));
  for (std::size_t sequence = 0; sequence < data.count(); ++sequence) {
    const std::size_t first = data.offsets()[sequence];
    for (std::size_t row = first; row < data.offsets()[sequence + 1]; ++row) {
      if (assignment[row] == unlabelled) continue;
      if (row == first) {
        ++statistics.start[assignment[row]];
      } else if (assignment[row - 1] != unlabelled) {
        ++moves(assignment[row - 1], assignment[row]);
      }
    }
  }
  for (std::size_t from = 0; from < states; ++from) {
    const std::size_t end = transitions.offsets()[from + 1];
    for (std::size_t entry = transitions.offsets()[from]; entry < end; ++entry) {
      const bool allowed = transitions.weights()[entry] > 0;
      statistics.transitions.push_back(allowed ? moves(from, transitions.destinations()[entry])
                                               : 0);
    }
  }
  return statistics;
}

std::vector<std::size_t> rows_of(std::span<const State> assignment, std::size_t state) {
  std::vector<std::size_t> rows(assignment.size());
  std::size_t count = 0;
  for (std::size_t row = 0; row < assignment.size(); ++row) {
    rows[count] = row;
    count += static_cast<std::size_t>(assignment[row] == static_cast<State>(state));
  }
  rows.resize(count);
  return rows;
}

void match_labels(std::span<State> assignment, std::span<const State> labels, std::size_t states) {
  Matrix overlaps = Matrix::filled(states, states, 0);
  for (std::size_t row = 0; row < labels.size(); ++row) {
    if (labels[row] != unlabelled) ++overlaps(assignment[row], labels[row]);
  }
  renumber(assignment, best_matching(overlaps));
  for (std::size_t row = 0; row < labels.size(); ++row) {
    if (labels[row] != unlabelled) assignment[row] = labels[row];
  }
}

void order_by_position(std::span<State> assignment, std::span<const double> positions,
                       std::size_t states) {
  std::vector<double> totals(states, 1);  // A state without rows goes last.
  std::vector<double> counts(states, 1);
  for (std::size_t row = 0; row < assignment.size(); ++row) {
    totals[assignment[row]] += positions[row];
    ++counts[assignment[row]];
  }
  std::vector<std::size_t> order(states);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](std::size_t left, std::size_t right) {
    return totals[left] / counts[left] < totals[right] / counts[right];
  });
  std::vector<std::size_t> numbers(states);
  for (std::size_t rank = 0; rank < states; ++rank) numbers[order[rank]] = rank;
  renumber(assignment, numbers);
}

}  // namespace onegin::training
