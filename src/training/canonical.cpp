#include "training/canonical.hpp"

#include <algorithm>
#include <numeric>

#include "emissions/description.hpp"
#include "models/structures/registry.hpp"
#include "onegin/families.hpp"

namespace onegin::training {

std::vector<std::size_t> canonical_order(const Emissions& emissions, std::size_t fixed) {
  std::vector<std::size_t> order(emissions.states());
  std::iota(order.begin(), order.end(), 0);
  if (fixed >= order.size()) return order;
  std::vector<std::vector<double>> means(order.size());
  for (const std::size_t state : order) {
    for (std::size_t column = 0; column < emissions.columns(); ++column) {
      means[state].push_back(emissions.moments(state, column).mean);
    }
  }
  std::stable_sort(order.begin() + static_cast<std::ptrdiff_t>(fixed), order.end(),
                   [&](std::size_t left, std::size_t right) { return means[left] < means[right]; });
  return order;
}

Hmm reordered(const Hmm& model, std::span<const std::size_t> order) {
  if (order.size() == model.states() && std::is_sorted(order.begin(), order.end())) return model;
  const EmissionsPtr emissions =
      make_emissions(select_states(model.emissions()->describe(), model.states(), order));
  if (model.structure()) return model.with(reordered(*model.structure(), order), emissions);
  std::vector<double> start;
  Matrix moves = Matrix::unset(order.size(), order.size());
  for (std::size_t to = 0; to < order.size(); ++to) {
    const auto copies = static_cast<double>(std::count(order.begin(), order.end(), order[to]));
    start.push_back(model.start()[order[to]] / copies);
    for (std::size_t from = 0; from < order.size(); ++from) {
      moves(from, to) = model.transitions()(order[from], order[to]) / copies;
    }
  }
  return model.with(start, moves, emissions);
}

}  // namespace onegin::training
