#include "training/structure/structure_start.hpp"

#include <algorithm>

#include "emissions/estimation.hpp"
#include "models/structures/registry.hpp"
#include "training/stationary.hpp"

namespace onegin::training {
namespace {

/// The descriptions that have a start: the structure's own, or those of its chains.
template <class Tree>
std::span<Tree> chains_of(Tree& description) {
  return description.parts.empty() ? std::span(&description, 1) : std::span(description.parts);
}

/// The chain on the histories that the rows of a table stand for.
Transitions history_chain(const Description& chain) {
  const Parameter& table = *find_parameter(chain, "transitions");
  const std::size_t histories = table.shape[0];
  std::vector<Transition> entries;
  for (std::size_t entry = 0; entry < table.values.size(); ++entry) {
    entries.push_back({entry / table.shape[1], entry % histories, table.values[entry]});
  }
  return Transitions::sparse(histories, std::move(entries));
}

}  // namespace

const Parameter& structure_start(const Structure& structure) {
  return *find_parameter(chains_of(structure.describe()).front(), "start");
}

Hmm with_uniform_start(const Hmm& model) {
  Description description = model.structure()->describe();
  for (Description& chain : chains_of(description)) {
    std::vector<double>& start = values_of(chain, "start");
    const auto allowed =
        static_cast<double>(std::ssize(start) - std::count(start.begin(), start.end(), 0));
    for (double& value : start) value = value > 0 ? 1 / allowed : 0;
  }
  return model.with(make_structure(description), model.emissions());
}

Hmm with_stationary_start(const Hmm& model) {
  Description description = model.structure()->describe();
  for (Description& chain : chains_of(description)) {
    values_of(chain, "start") = stationary_start(history_chain(chain));
  }
  return model.with(make_structure(description), model.emissions());
}

Hmm with_stationary_transitions(const Hmm& next, const Hmm& model, const Statistics& statistics,
                                const Estimation& estimation) {
  const Description counts = model.structure()->counts(model.expansion(), statistics);
  Description description = next.structure()->describe();
  for (std::size_t index = 0; index < chains_of(counts).size(); ++index) {
    const Description& before = chains_of(model.structure()->describe())[index];
    const Description& counted = chains_of(counts)[index];
    const Transitions moves =
        maximise_stationary(history_chain(before), *find_parameter(before, "transitions"),
                            values_of(counted, "transitions"), values_of(counted, "start"),
                            part_estimation(estimation, index, 0, 0, 0));
    values_of(chains_of(description)[index], "transitions")
        .assign(moves.weights().begin(), moves.weights().end());
  }
  return next.with(make_structure(description), next.emissions());
}

}  // namespace onegin::training
