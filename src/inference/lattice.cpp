#include "inference/lattice.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "inference/passes.hpp"
#include "inference/recursion.hpp"

namespace onegin::inference {
namespace {

/// A window ends with the leg that takes it past this many weights, which are 32 MB.
constexpr std::size_t window_weights = std::size_t{4} << 20;

}  // namespace

Lattice::Lattice(const Problem& problem, Paths paths)
    : problem_(problem),
      paths_(paths),
      slices_(problem, paths, longest_in_lanes(problem, sizeof(double))),
      legs_(slices_.legs()),
      all_states_(problem.states()) {
  if (problem.cuts != nullptr) fail("this needs whole sequences, and not a piece with cuts");
  std::iota(all_states_.begin(), all_states_.end(), 0);
  slices_.score();
  slices_.require_possible();
  std::size_t rows = 0;
  for (std::size_t leg = 0; leg < legs_.size(); ++leg) {
    rows += legs_[leg]->rows;
    if (rows * problem.nodes() < window_weights && leg + 1 < legs_.size()) continue;
    windows_.push_back(leg + 1);
    rows = 0;
  }
}

double Lattice::log_weight() const { return sum(slices_.totals()); }

Legs Lattice::legs_of(std::size_t window) const {
  return Legs(legs_).subspan(windows_[window], windows_[window + 1] - windows_[window]);
}

void Lattice::walk_back(std::size_t end, const std::function<void(Legs)>& visit) {
  for (std::size_t window = windows_.size() - 1; window-- > 0;) {
    if (legs_of(window).front()->first >= end) continue;
    if (window != loaded_) load(window);
    visit(legs_of(window));
  }
}

void Lattice::load(std::size_t window) {
  const Legs legs = legs_of(window);
  loaded_ = window;
  first_row_ = legs.front()->first;
  logarithms_.resize(legs.back()->last() + 1 - first_row_);
  weights_.resize(logarithms_.size() * problem_.nodes());
  Schedule(problem_, {legs.begin(), legs.end()}).run(paths_, [&](const Batch& batch) {
    const ForwardPass pass(batch, Keep::block, Keep::block);
    return pass.run([&](std::size_t first, std::size_t count) {
      keep(batch, pass.filtered.block(first), first, count);
    });
  });
}

// Scaled weights serve as they are: one that was raised to the floor is negligible beside the
// predicted weight of any state that it leads to, or the pass would have failed.
void Lattice::keep(const Batch& batch, kernels::PerStep<double> filtered, std::size_t first,
                   std::size_t count) {
  const std::size_t nodes = problem_.nodes();
  const bool scaled = batch.arithmetic() == Arithmetic::scaled;
  for (std::size_t lane = 0; lane < batch.legs().size(); ++lane) {
    const Leg& leg = *batch.legs()[lane];
    for (std::size_t step = first; step < std::min(first + count, leg.own_rows()); ++step) {
      const std::size_t row = leg.first + step - first_row_;
      const double* vector = filtered[step - first];
      logarithms_[row] = scaled ? 0 : 1;
      for (std::size_t node = 0; node < nodes; ++node) {
        weights_[row * nodes + node] =
            scaled ? vector[node * batch.width() + lane] : decode(batch, vector, node, lane);
      }
    }
  }
}

Lattice::Choices Lattice::before(std::size_t row, State next, double* room) const {
  const bool logarithms = logarithms_[row - first_row_] != 0;
  const kernels::Operator& lists = problem_.transitions.operators().listed(
      logarithms ? Arithmetic::best : Arithmetic::scaled, Direction::forward);
  const std::size_t first = lists.offsets[next];
  const auto sources = std::span(lists.sources).subspan(first, lists.offsets[next + 1] - first);
  const double* weights = &weights_[(row - first_row_) * problem_.nodes()];
  for (std::size_t index = 0; index < sources.size(); ++index) {
    const double move = lists.weights[first + index];
    room[index] = logarithms ? weights[sources[index]] + move : weights[sources[index]] * move;
  }
  return {sources, {room, sources.size()}, logarithms};
}

Lattice::Choices Lattice::at_end(std::size_t row, double* room) const {
  const bool logarithms = logarithms_[row - first_row_] != 0;
  const double* weights = &weights_[(row - first_row_) * problem_.nodes()];
  for (const std::size_t state : all_states_) {
    const double end = problem_.end.empty() ? 1 : problem_.end[state];
    room[state] = logarithms ? weights[state] + std::log(end) : weights[state] * end;
  }
  return {all_states_, {room, all_states_.size()}, logarithms};
}

}  // namespace onegin::inference
