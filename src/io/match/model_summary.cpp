#include <fmt/core.h>

#include <algorithm>

#include "io/match/file.hpp"
#include "io/summary/grid.hpp"
#include "io/text.hpp"
#include "onegin/json.hpp"
#include "onegin/match_io.hpp"

namespace onegin {
namespace {

using RankedEdits = std::vector<std::pair<double, std::string>>;

void add_commonest(io::Grid& grid, const std::string& label, RankedEdits edits) {
  constexpr std::size_t most = 6;
  std::sort(edits.rbegin(), edits.rend());
  edits.resize(std::min(edits.size(), most));
  grid.add(label, edits.size(), [&](std::size_t rank) { return edits[rank].second; });
  grid.add("  probability", edits.size(),
           [&](std::size_t rank) { return io::rounded_probability(edits[rank].first); });
}

std::string describe_learnt(const PairProbabilities& learnt) {
  const std::vector<std::string> states = {"pair", "deletion", "insertion"};
  io::Grid moves;
  moves.add("From \\ to", 3, [&](std::size_t to) { return states[to]; });
  for (std::size_t from = 0; from < 3; ++from) {
    moves.add(states[from], 3, [&](std::size_t to) {
      return io::rounded_probability(learnt.transitions(from, to));
    });
  }
  const auto name = [&](std::size_t symbol) { return io::in_quotes(learnt.symbols[symbol]); };
  RankedEdits substitutions;
  for (const auto& [first, second, probability] : learnt.pairs) {
    if (first != second) substitutions.emplace_back(probability, name(first) + ">" + name(second));
  }
  RankedEdits deletions;
  RankedEdits insertions;
  for (std::size_t symbol = 0; symbol < learnt.symbols.size(); ++symbol) {
    deletions.emplace_back(learnt.deletions[symbol], name(symbol));
    insertions.emplace_back(learnt.insertions[symbol], name(symbol));
  }
  io::Grid edits;
  add_commonest(edits, "Substitutions", std::move(substitutions));
  add_commonest(edits, "Deletions", std::move(deletions));
  add_commonest(edits, "Insertions", std::move(insertions));
  return '\n' + moves.text() + '\n' + edits.text();
}

}  // namespace

std::string summary(const PairHmm& model) {
  const std::string noun = model.tokens() == Tokens::words ? "word" : "character";
  if (const EditCosts* costs = model.costs()) {
    return fmt::format("Pair HMM on {}s, with costs: substitution {}, gap {}, gap open {}\n", noun,
                       costs->substitution, costs->gap, costs->gap_open);
  }
  const PairProbabilities& learnt = *model.probabilities();
  return fmt::format("Pair HMM learnt on {}\n{}",
                     io::counted(learnt.symbols.size(), "distinct " + noun),
                     describe_learnt(learnt));
}

std::string summary(const PairFit& fit) {
  return fmt::format("{}\nLog-likelihood {:.4f}, {} after {}\n", summary(fit.model),
                     fit.log_likelihood, fit.converged ? "converged" : "not converged",
                     io::counted(fit.iterations, "iteration"));
}

std::string to_json(const PairFit& fit) {
  return json::object({{"log_likelihood", json::number(fit.log_likelihood)},
                       {"converged", json::boolean(fit.converged)},
                       {"iterations", std::to_string(fit.iterations)},
                       {"history", json::numbers(fit.history)},
                       {"model", io::pair_hmm_object(fit.model)}}) +
         '\n';
}

}  // namespace onegin
