#include <fmt/core.h>

#include <algorithm>

#include "base/fail.hpp"
#include "io/chain/file.hpp"
#include "io/summary/grid.hpp"
#include "io/text.hpp"
#include "onegin/chain_io.hpp"
#include "onegin/json.hpp"

namespace onegin {
namespace {

using io::Grid;

std::string estimates_text(const ChainFit& fit) {
  constexpr std::size_t most_rows = 30;
  std::vector<MoveEstimate> shown = fit.estimates;
  if (shown.size() > most_rows) {
    std::stable_sort(shown.begin(), shown.end(),
                     [](const auto& left, const auto& right) { return left.count > right.count; });
    shown.resize(most_rows);
  }
  Grid grid;
  grid.add({"Move", "count", "probability", fmt::format("{:g}% from", 100 * fit.confidence), "to"});
  for (const MoveEstimate& move : shown) {
    const std::string from = fit.chain.name(fit.chain.contexts()[move.context].history);
    grid.add({(from.empty() ? "" : io::printable(from) + " -> ") +
                  io::printable(fit.chain.name(move.state)),
              fmt::format("{:.12g}", move.count), io::rounded_probability(move.probability),
              io::rounded_probability(move.lower), io::rounded_probability(move.upper)});
  }
  const std::size_t rest = fit.estimates.size() - shown.size();
  return grid.text() + (rest == 0 ? "" : fmt::format("... {} rarer moves\n", rest));
}

json::Members figures(const OrderCandidate& tried) {
  return {{"log_likelihood", json::number(tried.log_likelihood)},
          {"order", std::to_string(tried.order)},
          {"parameters", json::number(tried.parameters)},
          {"aic", json::number(tried.aic)},
          {"bic", json::number(tried.bic)}};
}

std::string estimate_object(const MarkovChain& chain, const MoveEstimate& move) {
  return json::object({{"after", io::state_list(chain, chain.contexts()[move.context].history)},
                       {"state", json::text(chain.name(move.state))},
                       {"count", json::number(move.count)},
                       {"probability", json::number(move.probability)},
                       {"lower", json::number(move.lower)},
                       {"upper", json::number(move.upper)}},
                      json::Layout::one_line);
}

}  // namespace

ChainFit fit_chain(const Dataset& data, ChainOptions options) {
  const std::vector<std::string> columns = data.schema().column_names();
  if (columns.size() > 1) {
    fail("a chain models one column, but the data have {}; name that column, and any of ids",
         io::listed(columns));
  }
  options.schema = data.schema();
  ChainFit result = data.explaining([&] { return fit_chain(data.sequences(), options); });
  result.warnings.insert(result.warnings.begin(), data.warnings().begin(), data.warnings().end());
  return result;
}

std::string summary(const ChainFit& fit) {
  std::string text = io::chain_heading(fit.chain) + '\n' + estimates_text(fit);
  if (fit.candidates.size() > 1) {
    Grid grid;
    grid.add({"Order", "parameters", "log-likelihood", "AIC", "BIC"});
    for (const OrderCandidate& tried : fit.candidates) {
      grid.add({std::to_string(tried.order), fmt::format("{:.12g}", tried.parameters),
                fmt::format("{:.4f}", tried.log_likelihood), fmt::format("{:.3f}", tried.aic),
                fmt::format("{:.3f}", tried.bic), tried.order == fit.chosen.order ? "chosen" : ""});
    }
    text += '\n' + grid.text();
  }
  return text + fmt::format("\nLog-likelihood {:.4f}, AIC {:.3f}, BIC {:.3f}, {:.12g} parameters\n",
                            fit.chosen.log_likelihood, fit.chosen.aic, fit.chosen.bic,
                            fit.chosen.parameters);
}

std::string to_json(const ChainFit& fit) {
  std::vector<std::string> candidates;
  for (const OrderCandidate& tried : fit.candidates) {
    candidates.push_back(json::object(figures(tried), json::Layout::one_line));
  }
  std::vector<std::string> estimates;
  for (const MoveEstimate& move : fit.estimates)
    estimates.push_back(estimate_object(fit.chain, move));
  json::Members members = figures(fit.chosen);
  members.insert(members.end(), {{"states", std::to_string(fit.chain.states())},
                                 {"converged", "true"},
                                 {"candidates", json::list(candidates)},
                                 {"confidence", json::number(fit.confidence)},
                                 {"estimates", json::list(estimates)},
                                 {"warnings", json::texts(fit.warnings)},
                                 {"model", io::chain_object(fit.chain)}});
  return json::object(members) + '\n';
}

}  // namespace onegin
