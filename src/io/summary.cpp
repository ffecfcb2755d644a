#include "onegin/summary.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/dot.hpp"
#include "io/grid.hpp"
#include "io/model_format.hpp"
#include "io/parameter_grid.hpp"
#include "io/structure_grid.hpp"
#include "io/text.hpp"
#include "io/uncertainty.hpp"
#include "models/silent.hpp"
#include "onegin/dataset.hpp"
#include "onegin/json.hpp"

namespace onegin {
namespace {

using io::Grid;

std::string family_of(const Description& description) {
  std::string parts;
  for (const Description& part : description.parts)
    parts += (parts.empty() ? "" : ", ") + family_of(part);
  return parts.empty() ? description.family : fmt::format("{}({})", description.family, parts);
}

std::string heading(const Hmm& model, const Description& description) {
  const Schema& schema = model.schema();
  std::vector<std::string> names = schema.column_names();
  std::erase(names, "");
  std::string text = fmt::format("Hidden Markov model with {} and {} emissions\n",
                                 io::counted(model.states(), "state"), family_of(description));
  if (model.structure()) text += "Structure: " + io::structure_title(model) + '\n';
  if (!model.structure() && !model.plain()) text += "Silent states are in brackets\n";
  if (!names.empty()) {
    text += "Columns: " + io::listed(names);
    if (!schema.by.empty()) text += "; by " + io::in_quotes(schema.by);
    if (!schema.time.empty()) text += "; in order of " + io::in_quotes(schema.time);
    text += '\n';
  }
  return text;
}

void add_transitions(Grid& grid, const Hmm& model) {
  const Transitions& moves = model.transitions();
  const std::vector<std::string> names = node_names(model.schema(), moves.states(), moves.nodes());
  const auto name = [&](std::size_t node) {
    return io::printable(node < moves.states() ? names[node] : '(' + names[node] + ')');
  };
  const auto add_row = [&](const std::string& label, const auto& probability) {
    grid.add(label, names.size(),
             [&](auto to) { return io::rounded_probability(probability(to)); });
  };
  grid.add({});
  grid.add("Transitions to", names.size(), name);
  if (!model.plain()) add_row("from the start", [&](auto to) { return model.start()[to]; });
  for (std::size_t from = 0; from < std::min(names.size(), Grid::most_cells); ++from) {
    if (moves.offsets()[from] == moves.offsets()[from + 1]) continue;
    add_row("from " + name(from), [&](auto to) { return moves(from, to); });
  }
}

void add_states(Grid& grid, const Hmm& model, const Schema& schema,
                std::span<const double> shares) {
  const std::size_t states = model.states();
  grid.add("State", states, [&](auto state) { return io::printable(schema.states[state]); });
  if (!shares.empty()) {
    grid.add("share", states,
             [&](auto state) { return fmt::format("{:.1f}%", 100 * shares[state]); });
  }
  if (model.structure()) io::add_structure_by_state(grid, *model.structure());
  if (model.plain()) {
    grid.add("duration", states, [&](auto state) {
      return io::rounded_duration(1 / (1 - model.transitions()(state, state)));
    });
    grid.add("start", states,
             [&](auto state) { return io::rounded_probability(model.start()[state]); });
  }
  io::add_parameters(grid, model.emissions()->describe(), states,
                     std::span(schema.columns).first(model.emissions()->columns()));
}

std::string describe(const Hmm& model, std::span<const double> shares) {
  const Schema schema = full_schema(model);
  Grid grid;
  if (model.chain_sizes().empty()) {
    add_states(grid, model, schema, shares);
    model.structure() ? io::add_structure_moves(grid, *model.structure(), schema)
                      : add_transitions(grid, model);
  } else {
    io::add_chains(grid, model, schema);
  }
  const std::string tables = grid.text();
  return heading(model, model.emissions()->describe()) + (tables.starts_with('\n') ? "" : "\n") +
         tables;
}

std::string candidates_table(const Fit& fit) {
  const auto is_plain = [](const Candidate& tried) {
    return tried.score == tried.bic || tried.score == tried.aic;
  };
  const bool plain = std::all_of(fit.candidates.begin(), fit.candidates.end(), is_plain);
  Grid grid;
  grid.add({"States", "parameters", "log-likelihood", "AIC", "BIC", plain ? "" : "criterion"});
  for (const Candidate& tried : fit.candidates) {
    const char* note = tried.collapsed ? "collapsed" : "";
    grid.add({std::to_string(tried.states), std::to_string(tried.parameters),
              fmt::format("{:.4f}", tried.log_likelihood), fmt::format("{:.3f}", tried.aic),
              fmt::format("{:.3f}", tried.bic), plain ? "" : fmt::format("{:.3f}", tried.score),
              tried.states == fit.model.states() ? "chosen" : note});
  }
  return grid.text();
}

std::string candidate_object(const Candidate& tried) {
  return json::object({{"states", std::to_string(tried.states)},
                       {"parameters", std::to_string(tried.parameters)},
                       {"log_likelihood", json::number(tried.log_likelihood)},
                       {"aic", json::number(tried.aic)},
                       {"bic", json::number(tried.bic)},
                       {"score", json::number(tried.score)},
                       {"collapsed", tried.collapsed ? "true" : "false"}},
                      json::Layout::one_line);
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

std::string summary(const Fit& fit) {
  std::string text = describe(fit.model, fit.shares);
  text += io::uncertainty_text(fit);
  if (fit.candidates.size() > 1) text += '\n' + candidates_table(fit);
  text += fmt::format(
      "\nLog-likelihood {:.4f}, AIC {:.3f}, BIC {:.3f}, {}\n{} after {}", fit.log_likelihood,
      fit.aic, fit.bic, io::counted(fit.parameters, "free parameter"),
      fit.converged ? "Converged" : "Not converged", io::counted(fit.iterations, "iteration"));
  if (fit.starts > 1)
    text += fmt::format("; {} of {} starts agreed", fit.agreeing_starts, fit.starts);
  return text + '\n';
}

std::string to_json(const Fit& fit) {
  std::vector<std::string> candidates;
  for (const Candidate& tried : fit.candidates) candidates.push_back(candidate_object(tried));
  json::Members members{{"log_likelihood", json::number(fit.log_likelihood)},
                        {"states", std::to_string(fit.model.states())},
                        {"parameters", std::to_string(fit.parameters)},
                        {"aic", json::number(fit.aic)},
                        {"bic", json::number(fit.bic)},
                        {"converged", fit.converged ? "true" : "false"},
                        {"iterations", std::to_string(fit.iterations)},
                        {"starts", std::to_string(fit.starts)},
                        {"agreeing_starts", std::to_string(fit.agreeing_starts)},
                        {"columns", json::texts(fit.model.schema().column_names())},
                        {"shares", json::numbers(fit.shares)},
                        {"history", json::numbers(fit.history)},
                        {"candidates", json::list(candidates)},
                        {"warnings", json::texts(fit.warnings)},
                        {"model", io::model_object(fit.model)}};
  for (auto& member : io::uncertainty_members(fit.uncertainty))
    members.push_back(std::move(member));
  return json::object(members) + '\n';
}

std::string to_dot(const Hmm& model) {
  const Transitions& moves = model.transitions();
  const std::vector<std::string> names = node_names(model.schema(), moves.states(), moves.nodes());
  std::string graph = "digraph hmm {\n  rankdir=LR;\n";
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
