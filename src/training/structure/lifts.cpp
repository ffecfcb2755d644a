#include "training/structure/lifts.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "models/structures/registry.hpp"
#include "models/structures/sizes.hpp"

namespace onegin::training {

StructurePtr to_order(const Hmm& plain, std::size_t order) {
  const std::size_t states = plain.states();
  std::vector<double> start(plain.start().begin(), plain.start().end());
  const auto next = [&](std::size_t entry) {
    return plain.transitions()(entry / states % states, entry % states);
  };
  for (std::size_t length = 1; length < order; ++length) {
    std::vector<double> longer(start.size() * states);
    for (std::size_t entry = 0; entry < longer.size(); ++entry) {
      // A product that underflowed would be taken for a structural zero.
      const bool possible = start[entry / states] > 0 && next(entry) > 0;
      longer[entry] = possible ? std::max(start[entry / states] * next(entry), 1e-100) : 0;
    }
    start = std::move(longer);
  }
  Matrix table = Matrix::unset(start.size(), states);
  for (std::size_t entry = 0; entry < table.values().size(); ++entry) {
    table.values()[entry] = next(entry);
  }
  return higher_order(start, table);
}

StructurePtr to_covariates(const Hmm& plain, std::span<const double> centres) {
  const std::size_t states = plain.states();
  const Matrix moves = plain.transitions().matrix();
  Matrix intercepts = Matrix::filled(states, states, 0);
  Matrix allowed = intercepts;
  constexpr double least = 1e-3;  // A move that has died out could not answer to a covariate.
  for (std::size_t from = 0; from < states; ++from) {
    for (std::size_t to = 0; to < states; ++to) {
      if (moves(from, to) == 0) continue;
      allowed(from, to) = 1;
      intercepts(from, to) = std::log((moves(from, to) + least) / (moves(from, from) + least));
    }
  }
  Description description =
      covariate_transitions(plain.start(), intercepts,
                            std::vector(centres.size(), Matrix::filled(states, states, 0)))
          ->describe();
  values_of(description, "centres").assign(centres.begin(), centres.end());
  if (sum(allowed.values()) < static_cast<double>(states * states)) {
    description.parameters.push_back(to_parameter("allowed", allowed));
  }
  return make_structure(description);
}

StructurePtr to_durations(const Hmm& plain, Durations kind, std::size_t longest) {
  const std::size_t states = plain.states();
  require_room_for_durations(states, longest);
  Matrix moves = plain.transitions().matrix();
  std::vector<double> rates;
  Matrix table = Matrix::unset(states, longest);
  for (std::size_t state = 0; state < states; ++state) {
    const double staying = std::exchange(moves(state, state), 0);
    const double leaving = sum(moves.row(state));
    for (double& move : moves.row(state)) move = leaving > 0 ? move / leaving : 0;
    if (leaving == 0) moves(state, state) = 1;
    rates.push_back(std::clamp(staying / (leaving + 1e-9), 0.1, static_cast<double>(longest)));
    for (std::size_t age = 0; age < longest; ++age) {
      table(state, age) = std::pow(rates.back() / (1 + rates.back()), age) + 1e-3;
    }
    const double total = sum(table.row(state));
    for (double& value : table.row(state)) value /= total;
  }
  if (kind == Durations::free) return free_durations(plain.start(), moves, table);
  Description description{
      "durations",
      {to_parameter("start", plain.start()), to_parameter("transitions", moves),
       to_parameter("duration_rates", rates),
       to_parameter("max_durations", std::vector(states, static_cast<double>(longest)))}};
  if (kind == Durations::negative_binomial) {
    description.parameters.push_back(to_parameter("duration_sizes", std::vector(states, 2.0)));
  }
  return make_structure(description);
}

HiddenChain to_coupled(const Hmm& plain, std::size_t chain, std::vector<std::size_t> parents) {
  const std::size_t states = plain.states();
  std::size_t rows = 1;
  std::size_t run = 0;  // Of rows in which the chain itself is in one state.
  for (auto parent = parents.rbegin(); parent != parents.rend(); ++parent, rows *= states) {
    if (*parent == chain) run = rows;
    require_room(static_cast<double>(rows * states), "a chain with so many parents");
  }
  Matrix table = Matrix::filled(rows, states, 1 / static_cast<double>(states));
  for (std::size_t entry = 0; entry < rows * states && run > 0; ++entry) {
    const double own = plain.transitions()(entry / states / run % states, entry % states);
    table.values()[entry] = 0.99 * own + 0.01 * table.values()[entry];
  }
  return {{plain.start().begin(), plain.start().end()}, std::move(table), std::move(parents)};
}

}  // namespace onegin::training
