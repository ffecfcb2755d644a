#include <algorithm>

#include "models/posed.hpp"
#include "models/structures/registry.hpp"
#include "onegin/families.hpp"

namespace onegin {
namespace {

/// The chain with each state told apart by the reported state of the row before.
Expansion remember_previous(const Expansion& chain, std::size_t reported_states) {
  const Transitions& moves = chain.transitions;
  const std::size_t states = moves.states();
  const std::size_t silent = moves.nodes() - states;
  const auto copy_of = [&](std::size_t previous, std::size_t node) {
    return node < states ? previous * states + node
                         : reported_states * states + previous * silent + node - states;
  };
  std::vector<Transition> entries;
  std::vector<std::size_t> sources;
  std::vector<std::size_t> reported;
  std::vector<double> end;
  for (std::size_t previous = 0; previous < reported_states; ++previous) {
    end.insert(end.end(), chain.end.begin(), chain.end.end());
    for (std::size_t node = 0; node < moves.nodes(); ++node) {
      if (node < states) {
        sources.push_back(node);
        reported.push_back(chain.reported_as(node));
      }
      const std::size_t next = node < states ? reported.back() : previous;
      for (auto at = moves.offsets()[node]; at < moves.offsets()[node + 1]; ++at) {
        entries.push_back({copy_of(previous, node), copy_of(next, moves.destinations()[at]),
                           moves.weights()[at]});
      }
    }
  }
  std::vector<double> start = chain.start;
  start.resize(sources.size());
  return {std::move(start),
          Transitions::sparse(sources.size(), std::move(entries), reported_states * silent),
          tied(sources, chain.emissions), std::move(end), std::move(reported)};
}

void expanded_pairs(const Hmm& model, const Sequences& data, Execution execution, Matrix& out) {
  const std::size_t states = model.states();
  const Expansion chain = remember_previous(model.expansion(), states);
  std::vector<std::size_t> pairs = chain.reported;
  for (std::size_t state = 0; state < pairs.size(); ++state) {
    pairs[state] += state / model.expansion().start.size() * states;
  }
  const Posed posed(chain, data, execution);
  inference::Problem problem = posed.unweighted();
  problem.reported = pairs;
  Matrix all = Matrix::unset(data.rows(), out.columns());
  inference::smooth(problem, {.posteriors = all.values().data()});
  double* next = out.values().data();
  for (std::size_t sequence = 0; sequence < data.count(); ++sequence) {
    for (auto row = data.offsets()[sequence] + 1; row < data.offsets()[sequence + 1]; ++row) {
      next = std::copy(all.row(row).begin(), all.row(row).end(), next);
    }
  }
}

}  // namespace

Matrix Hmm::pair_posteriors(const Sequences& data, Execution execution) const {
  std::size_t pairs = data.rows();
  for (std::size_t sequence = 0; sequence < data.count(); ++sequence) {
    if (data.offsets()[sequence] < data.offsets()[sequence + 1]) --pairs;
  }
  if (!plain()) {
    require_room(static_cast<double>(states() * expansion().transitions.nodes()),
                 "the chain for this model's pair posteriors");
  }
  Matrix result = Matrix::unset(pairs, states() * states());
  if (plain()) {
    inference::smooth(Posed(*this, data, execution).unweighted(),
                      {.pairs = result.values().data()});
  } else {
    expanded_pairs(*this, data, execution, result);
  }
  return result;
}

}  // namespace onegin
