#include "training/uncertainty/relabel.hpp"

#include <algorithm>

#include "base/matching.hpp"
#include "emissions/description.hpp"
#include "onegin/families.hpp"
#include "training/canonical.hpp"
#include "training/checks/options.hpp"
#include "training/uncertainty/intervals.hpp"

namespace onegin::training {
namespace {

std::vector<std::size_t> match_states(std::span<const State> path, std::span<const State> pivot,
                                      std::size_t states, std::size_t fixed, std::size_t each) {
  Matrix shared = Matrix::filled(states, states, 0);
  for (std::size_t row = 0; row < path.size(); ++row) ++shared(pivot[row] / each, path[row] / each);
  for (std::size_t state = 0; state < states; ++state) {
    // Half a row keeps a state where it is when nothing speaks against that.
    shared(state, state) += state < fixed ? static_cast<double>(path.size() + states) : 0.5;
  }
  return best_matching(shared);
}

/// For each component of the result, the one of the model that it is.
std::vector<std::size_t> match_components(std::span<const State> path, std::span<const State> pivot,
                                          std::span<const std::size_t> order, std::size_t each) {
  std::vector<Matrix> shared(order.size(), Matrix::filled(each, each, 0));
  for (std::size_t row = 0; row < path.size(); ++row) {
    const std::size_t state = pivot[row] / each;
    if (order[state] == path[row] / each) ++shared[state](pivot[row] % each, path[row] % each);
  }
  std::vector<std::size_t> components;
  for (std::size_t state = 0; state < order.size(); ++state) {
    for (const std::size_t component : best_matching(shared[state])) {
      components.push_back(order[state] * each + component);
    }
  }
  return components;
}

/// A prior on the transitions may tell staying from moving.
bool same_for_all_states(std::span<const double> prior, std::size_t states, bool transitions) {
  if (prior.size() % states != 0) return true;
  const std::size_t run = prior.size() / states;
  for (std::size_t index = 0; index < prior.size(); ++index) {
    const std::size_t like =
        transitions && run == states ? (index / run == index % run ? 0 : 1) : index % run;
    if (prior[index] != prior[like]) return false;
  }
  return true;
}

}  // namespace

Symmetry symmetry_of(const Estimator& estimator) {
  const Specification& specification = estimator.specification();
  const Hmm& model = specification.reference();
  if (specification.options().relevance > 0) return {};
  for (const auto& [name, values] : specification.options().estimation.priors) {
    if (!same_for_all_states(values, model.states(), name == "transitions")) return {};
  }
  bool states = model.transitions().weights().size() == model.states() * model.states();
  for (const auto& [parameter, first, by_state] : place_parameters(model)) {
    if (parameter.name.ends_with("sources")) return {};
    const bool uniform_start =
        first == 0 && same_for_all_states(parameter.values, model.states(), false);
    if (parameter.domain == Domain::constant || uniform_start) continue;
    for (std::size_t index = first; index < first + parameter.values.size(); ++index) {
      if (specification.space().is_free(index)) continue;
      if (first > model.states()) return {};  // It belongs to the emissions.
      states = false;
    }
  }
  return {states ? labelled_states(estimator.data()) : max_states, true};
}

Hmm relabel(const Hmm& model, std::span<const State> path, std::span<const State> pivot,
            Symmetry symmetry, std::size_t each) {
  const std::vector<std::size_t> order =
      match_states(path, pivot, model.states(), symmetry.fixed, each);
  Hmm result = reordered(model, order);
  if (each == 1 || !symmetry.components) return result;
  const std::vector<std::size_t> components = match_components(path, pivot, order, each);
  const Description before = model.emissions()->describe();
  Matrix weights = Matrix::unset(model.states(), each);
  std::transform(components.begin(), components.end(), weights.values().begin(),
                 [&](std::size_t component) { return before.parameters[0].values[component]; });
  const Description parts = select_states(before.parts[0], components.size(), components);
  return result.with(mixture(weights, make_emissions(parts)));
}

}  // namespace onegin::training
