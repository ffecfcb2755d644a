#include "training/factorial/surplus.hpp"

#include <algorithm>
#include <numeric>

#include "base/numbers.hpp"
#include "models/factorial/mean_field.hpp"
#include "models/structures/registry.hpp"
#include "onegin/families.hpp"

namespace onegin::training {
namespace {

constexpr int first_iterations = 5;
constexpr int later_iterations = 2;
constexpr std::size_t most_removals_to_try = 5;

/// A chain that was mostly on leaves its effect to the baseline.
Hmm without_chain(const Hmm& model, std::size_t chain, bool mostly_on) {
  const auto place = static_cast<std::ptrdiff_t>(chain);
  Description structure = model.structure()->describe();
  structure.parts.erase(structure.parts.begin() + place);
  Description emissions = model.emissions()->describe();
  std::vector<double>& baseline = values_of(emissions, "baseline");
  std::vector<double>& effects = values_of(emissions, "effects");
  const auto own = effects.begin() + place * std::ssize(baseline);
  if (mostly_on)
    std::transform(baseline.begin(), baseline.end(), own, baseline.begin(), std::plus());
  effects.erase(own, own + std::ssize(baseline));
  values_of(emissions, "sizes").pop_back();
  for (Parameter& parameter : emissions.parameters) {
    if (parameter.name == "sizes" || parameter.name == "effects") --parameter.shape[0];
  }
  return model.with(make_structure(structure), make_emissions(emissions));
}

/// Tries the chains that switch least. `moves` are the expected counts, four for each chain.
Hmm without_least_missed(const Hmm& model, const Sequences& data, std::span<const double> moves) {
  std::vector<std::size_t> chains(moves.size() / 4);
  std::iota(chains.begin(), chains.end(), 0);
  std::ranges::stable_sort(
      chains, {}, [&](std::size_t chain) { return moves[4 * chain + 1] + moves[4 * chain + 2]; });
  chains.resize(std::min(chains.size(), most_removals_to_try));
  std::vector<Hmm> smaller;
  std::vector<double> bounds;
  for (const std::size_t chain : chains) {
    smaller.push_back(without_chain(model, chain, moves[4 * chain + 3] > moves[4 * chain]));
    bounds.push_back(MeanField(smaller.back(), data).bound());
  }
  return smaller[argmax(bounds)];
}

}  // namespace

Hmm without_surplus_chains(Hmm model, const Sequences& data, std::size_t chains) {
  // The priors keep every probability off zero, where it would stay.
  Estimation estimation{.priors = {{"start", {2}}, {"transitions", {2}}}};
  for (std::size_t column = 0; column < data.columns(); ++column) {
    estimation.variance_floors.push_back(model.emissions()->moments(0, column).variance / 4);
  }
  for (int iterations = first_iterations; model.chain_sizes().size() > chains;
       iterations = later_iterations) {
    Statistics statistics;
    for (int iteration = 0; iteration < iterations; ++iteration) {
      statistics = MeanField(model, data).statistics();
      model = MeanField::reestimate(model, statistics, estimation);
    }
    model = without_least_missed(model, data, statistics.transitions);
  }
  return model;
}

}  // namespace onegin::training
