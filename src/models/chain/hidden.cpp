#include <map>

#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "models/chain/limits.hpp"
#include "models/silent.hpp"
#include "models/structures/registry.hpp"
#include "onegin/chain.hpp"

namespace onegin {
namespace {

Schema naming(std::vector<std::string> states) {
  return {.columns = {{"state", std::move(states)}}};
}

/// The states and ends that the nodes in `weights` lead to, across any silent states.
std::vector<Successor> beyond_silence(std::map<std::size_t, double> weights,
                                      const Transitions& moves, std::span<const State> numbers) {
  // Between silent nodes, moves go to the higher, so each is final by the time that it is reached.
  for (auto at = weights.lower_bound(moves.states()); at != weights.end(); ++at) {
    for (auto entry = moves.offsets()[at->first]; entry < moves.offsets()[at->first + 1]; ++entry) {
      weights[moves.destinations()[entry]] += at->second * moves.weights()[entry];
    }
  }
  std::vector<Successor> successors;
  for (const auto& [node, weight] : weights) {
    if (numbers[node] >= 0) successors.push_back({numbers[node], weight});
  }
  return successors;
}

/// Its states are those that emit and then the ends, which absorb. `names` covers both.
MarkovChain without_silence(std::span<const double> start, const Transitions& moves,
                            std::span<const std::string> names) {
  std::vector<State> numbers(moves.nodes(), -1);
  std::vector<std::size_t> kept;
  std::vector<std::string> kept_names;
  for (std::size_t node = 0; node < moves.nodes(); ++node) {
    if (node >= moves.states() && moves.offsets()[node] < moves.offsets()[node + 1]) continue;
    numbers[node] = static_cast<State>(kept.size());
    kept.push_back(node);
    kept_names.push_back(names[node]);
  }
  std::map<std::size_t, double> weights;
  for (std::size_t node = 0; node < start.size(); ++node) weights[node] = start[node];
  std::vector<Context> contexts{{{}, beyond_silence(weights, moves, numbers)}};
  for (const std::size_t node : kept) {
    weights.clear();
    for (auto entry = moves.offsets()[node]; entry < moves.offsets()[node + 1]; ++entry) {
      weights[moves.destinations()[entry]] = moves.weights()[entry];
    }
    if (weights.empty()) weights[node] = 1;
    contexts.push_back({{numbers[node]}, beyond_silence(weights, moves, numbers)});
  }
  return {kept.size(), std::move(contexts), naming(std::move(kept_names))};
}

/// The expansion's states are the histories of 1 to N states, and each has an entry for each state.
MarkovChain of_histories(const Hmm& model) {
  const Expansion& expansion = model.expansion();
  const std::size_t states = model.states();
  std::vector<Context> contexts(1 + expansion.start.size());
  for (std::size_t index = 0; index < contexts.size(); ++index) {
    Context& context = contexts[index];
    if (index > 0) {
      context.history = contexts[(index - 1) / states].history;
      context.history.push_back(static_cast<State>((index - 1) % states));
    }
    const std::span<const double> row =
        index == 0 ? std::span(expansion.start).first(states)
                   : expansion.transitions.weights().subspan((index - 1) * states, states);
    // A history with which no sequence begins has no distribution of its own.
    if (sum(row) == 0) context.others = 1 / static_cast<double>(states);
    for (std::size_t state = 0; state < states && context.others == 0; ++state) {
      context.successors.push_back({static_cast<State>(state), row[state]});
    }
  }
  return {states, std::move(contexts), naming(model.schema().states)};
}

std::vector<std::string> names_with_ages(const Hmm& model) {
  const std::vector<std::string> plain = node_names(model.schema(), model.states(), model.states());
  std::vector<std::size_t> ages(model.states());
  std::vector<std::string> names;
  for (const std::size_t state : model.expansion().reported) {
    names.push_back(fmt::format("{}@{}", plain[state], ++ages[state]));
  }
  return names;
}

}  // namespace

MarkovChain hidden_chain(const Hmm& model) {
  const Schema& schema = model.schema();
  const std::size_t states = model.states();
  if (model.plain()) return {model.start(), model.transitions(), naming(schema.states)};
  if (!model.structure()) {
    return without_silence(model.start(), model.transitions(),
                           node_names(schema, states, model.transitions().nodes()));
  }
  const Description& own = model.structure()->describe();
  if (own.family == "covariates") {
    fail("these transitions change with the covariates, so the hidden states follow no one chain");
  }
  if (own.family == "mean-adjusted") {
    return {values_of(own, "start"), Matrix(states, states, values_of(own, "transitions")),
            naming(schema.states)};
  }
  if (own.family == "order") return of_histories(model);
  const Expansion& expansion = model.expansion();
  check_table_size(states, states);
  return without_silence(
      expansion.start, expansion.transitions,
      own.family == "durations" ? names_with_ages(model) : node_names(schema, states, states));
}

}  // namespace onegin
