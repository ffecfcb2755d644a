#include "training/search/mixtures.hpp"

#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "base/numbers.hpp"
#include "onegin/families.hpp"

namespace onegin::training {
namespace {

/// For each two components, how much of what precedes and follows them they have in common.
Matrix affinities(std::span<const State> assignment, std::size_t components) {
  Matrix neighbours = Matrix::filled(components, 2 * components, 0.1);
  for (std::size_t row = 1; row < assignment.size(); ++row) {
    ++neighbours(assignment[row - 1], assignment[row]);
    ++neighbours(assignment[row], components + assignment[row - 1]);
  }
  for (std::size_t component = 0; component < components; ++component) {
    const double total = sum(neighbours.row(component));
    for (double& share : neighbours.row(component)) share = std::sqrt(share / total);
  }
  Matrix common = Matrix::unset(components, components);
  for (std::size_t left = 0; left < components; ++left) {
    const std::span<const double> own = neighbours.row(left);
    for (std::size_t right = 0; right < components; ++right) {
      common(left, right) =
          std::inner_product(own.begin(), own.end(), neighbours.row(right).begin(), 0.0);
    }
  }
  return common;
}

}  // namespace

Hmm expand_mixtures(const Hmm& model) {
  const Description description = model.emissions()->describe();
  const std::vector<double>& weights = description.parameters.front().values;
  const std::size_t each = weights.size() / model.states();
  std::vector<double> start;
  Matrix moves = Matrix::unset(weights.size(), weights.size());
  for (std::size_t to = 0; to < weights.size(); ++to) {
    start.push_back(model.start()[to / each] * weights[to]);
    for (std::size_t from = 0; from < weights.size(); ++from) {
      moves(from, to) = model.transitions()(from / each, to / each) * weights[to];
    }
  }
  return {start, moves, make_emissions(description.parts.front())};
}

void group_components(std::span<State> assignment, std::size_t states, std::size_t each) {
  const Matrix affinity = affinities(assignment, states * each);
  std::vector<std::size_t> seated(states * each);
  std::iota(seated.begin(), seated.end(), 0);
  const auto fit_in = [&](std::size_t component, std::size_t seat) {
    double total = 0;
    for (std::size_t other = seat / each * each; other < (seat / each + 1) * each; ++other) {
      if (other != seat) total += affinity(component, seated[other]);
    }
    return total;
  };
  for (bool improved = true; improved;) {
    improved = false;
    for (std::size_t left = 0; left < seated.size(); ++left) {
      for (std::size_t right = (left / each + 1) * each; right < seated.size(); ++right) {
        const double before = fit_in(seated[left], left) + fit_in(seated[right], right);
        if (fit_in(seated[left], right) + fit_in(seated[right], left) <= before + 1e-9) continue;
        std::swap(seated[left], seated[right]);
        improved = true;
      }
    }
  }
  std::vector<State> seats(seated.size());
  for (std::size_t seat = 0; seat < seated.size(); ++seat) {
    seats[seated[seat]] = static_cast<State>(seat);
  }
  for (State& component : assignment) component = seats[component];
}

}  // namespace onegin::training
