#include "onegin/summary.hpp"

#include <fmt/core.h>

#include "io/model/model_format.hpp"
#include "io/model/record.hpp"
#include "io/summary/dot.hpp"
#include "io/summary/model_grid.hpp"
#include "io/summary/structure_dot.hpp"
#include "io/summary/uncertainty.hpp"
#include "io/text.hpp"
#include "models/silent.hpp"
#include "onegin/json.hpp"

namespace onegin {
namespace {

std::string describe(const Hmm& model, std::span<const double> shares) {
  const std::string tables = io::model_grid(model, shares, {}).text();
  return io::model_heading(model) + (tables.starts_with('\n') ? "" : "\n") + tables;
}

}  // namespace

std::string summary(const Census& census) {
  const std::size_t added = census.steps - census.rows;
  return fmt::format("Data: {} in {}{}{}\n", io::counted(census.steps, "step"),
                     io::counted(census.sequences, "sequence"),
                     added == 0 ? "" : fmt::format(", {} of them in gaps", added),
                     census.pieces == 1 ? "" : fmt::format(", read in {} pieces", census.pieces));
}

std::string summary(const Hmm& model) { return describe(model, {}); }

std::string summary(const RecordedModel& recorded) { return summary(recorded.model); }

std::string summary(const Fit& fit) {
  std::string text = describe(fit.model, fit.shares);
  text += io::uncertainty_text(fit);
  if (fit.candidates.size() > 1)
    text += '\n' + io::candidates_grid(fit.candidates, fit.model.states()).text();
  return text + '\n' + io::fit_outcome(record_of(fit));
}

std::string to_json(const Fit& fit) {
  json::Members members{{"log_likelihood", json::number(fit.log_likelihood)},
                        {"states", std::to_string(fit.model.states())},
                        {"parameters", std::to_string(fit.parameters)},
                        {"aic", json::number(fit.aic)},
                        {"bic", json::number(fit.bic)},
                        {"converged", json::boolean(fit.converged)},
                        {"iterations", std::to_string(fit.iterations)},
                        {"starts", std::to_string(fit.starts)},
                        {"agreeing_starts", std::to_string(fit.agreeing_starts)},
                        {"columns", json::texts(fit.model.schema().column_names())},
                        {"shares", json::numbers(fit.shares)},
                        {"history", json::numbers(fit.history)},
                        {"candidates", io::candidates_list(fit.candidates)},
                        {"warnings", json::texts(fit.warnings)},
                        {"model", json::object(io::model_members(fit.model))}};
  for (auto& member : io::uncertainty_members(fit.uncertainty))
    members.push_back(std::move(member));
  return json::object(members) + '\n';
}

std::string to_dot(const Hmm& model) {
  std::string graph = "digraph hmm {\n  rankdir=LR;\n";
  if (model.structure()) return graph + io::structure_dot(model) + "}\n";
  const Transitions& moves = model.transitions();
  const std::vector<std::string> names = node_names(model.schema(), moves.states(), moves.nodes());
  for (std::size_t from = 0; from < names.size(); ++from) {
    graph += io::dot_node(from, names[from]);
    for (auto entry = moves.offsets()[from]; entry < moves.offsets()[from + 1]; ++entry) {
      if (moves.weights()[entry] == 0) continue;
      graph += io::dot_edge(from, moves.destinations()[entry], moves.weights()[entry]);
    }
  }
  return graph + "}\n";
}

}  // namespace onegin
