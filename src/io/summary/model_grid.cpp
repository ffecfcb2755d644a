#include "io/summary/model_grid.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/summary/parameter_grid.hpp"
#include "io/summary/structure_grid.hpp"
#include "io/text.hpp"
#include "models/silent.hpp"
#include "onegin/dataset.hpp"

namespace onegin::io {
namespace {

std::string family_of(const Description& description) {
  std::string parts;
  for (const Description& part : description.parts)
    parts += (parts.empty() ? "" : ", ") + family_of(part);
  return parts.empty() ? description.family : fmt::format("{}({})", description.family, parts);
}

void add_transitions(Grid& grid, const Hmm& model, const NamedBounds& intervals) {
  const Transitions& moves = model.transitions();
  const std::vector<std::string> names = node_names(model.schema(), moves.states(), moves.nodes());
  const auto name = [&](std::size_t node) {
    return printable(node < moves.states() ? names[node] : '(' + names[node] + ')');
  };
  grid.add({});
  grid.add("Transitions to", names.size(), name);
  if (!model.plain()) {
    grid.add("from the start", names.size(),
             [&](auto to) { return rounded_probability(model.start()[to]); });
  }
  for (std::size_t from = 0; from < std::min(names.size(), Grid::most_cells); ++from) {
    if (moves.offsets()[from] == moves.offsets()[from + 1]) continue;
    grid.add("from " + name(from), names.size(), [&](auto to) {
      return rounded_probability(moves(from, to)) +
             interval_line(intervals, "transitions", moves.entry(from, to), rounded_probability);
    });
  }
}

void add_states(Grid& grid, const Hmm& model, const Schema& schema, std::span<const double> shares,
                const NamedBounds& intervals) {
  const std::size_t states = model.states();
  grid.add("State", states, [&](auto state) { return printable(schema.states[state]); });
  if (!shares.empty()) {
    grid.add("share", states,
             [&](auto state) { return fmt::format("{:.1f}%", 100 * shares[state]); });
  }
  if (model.structure()) add_structure_by_state(grid, *model.structure(), intervals);
  if (model.plain()) {
    grid.add("duration", states, [&](auto state) {
      return rounded_duration(1 / (1 - model.transitions()(state, state)));
    });
    grid.add("start", states, [&](auto state) {
      return rounded_probability(model.start()[state]) +
             interval_line(intervals, "start", state, rounded_probability);
    });
  }
  add_parameters(grid, model.emissions()->describe(), states,
                 std::span(schema.columns).first(model.emissions()->columns()), intervals);
}

}  // namespace

std::string model_heading(const Hmm& model) {
  const Schema& schema = model.schema();
  std::vector<std::string> names = schema.column_names();
  std::erase(names, "");
  std::string text =
      fmt::format("Hidden Markov model with {} and {} emissions\n",
                  counted(model.states(), "state"), family_of(model.emissions()->describe()));
  if (model.structure()) text += "Structure: " + structure_title(model) + '\n';
  if (!model.structure() && !model.plain()) text += "Silent states are in brackets\n";
  if (!names.empty()) {
    text += "Columns: " + listed(names);
    if (!schema.by.empty()) text += "; by " + in_quotes(schema.by);
    if (!schema.time.empty()) text += "; in order of " + in_quotes(schema.time);
    text += '\n';
  }
  return text;
}

Grid model_grid(const Hmm& model, std::span<const double> shares, const NamedBounds& intervals) {
  const Schema schema = full_schema(model);
  Grid grid;
  if (model.chain_sizes().empty()) {
    add_states(grid, model, schema, shares, intervals);
    model.structure() ? add_structure_moves(grid, *model.structure(), schema, intervals)
                      : add_transitions(grid, model, intervals);
  } else {
    add_chains(grid, model, schema, intervals);
  }
  return grid;
}

bool has_other_criterion(std::span<const Candidate> candidates) {
  return std::any_of(candidates.begin(), candidates.end(), [](const Candidate& tried) {
    return tried.score != tried.bic && tried.score != tried.aic;
  });
}

Grid candidates_grid(std::span<const Candidate> candidates, std::size_t chosen) {
  const bool other = has_other_criterion(candidates);
  Grid grid;
  grid.add({"States", "parameters", "log-likelihood", "AIC", "BIC", other ? "criterion" : ""});
  for (const Candidate& tried : candidates) {
    const char* note = tried.collapsed ? "collapsed" : "";
    grid.add({std::to_string(tried.states), std::to_string(tried.parameters),
              fmt::format("{:.4f}", tried.log_likelihood), fmt::format("{:.3f}", tried.aic),
              fmt::format("{:.3f}", tried.bic), other ? fmt::format("{:.3f}", tried.score) : "",
              tried.states == chosen ? "chosen" : note});
  }
  return grid;
}

std::string fit_outcome(const FitRecord& record) {
  std::string text = fmt::format(
      "Log-likelihood {:.4f}, AIC {:.3f}, BIC {:.3f}, {}\n{} after {}", record.log_likelihood,
      record.aic, record.bic, counted(record.parameters, "free parameter"),
      record.converged ? "Converged" : "Not converged", counted(record.iterations, "iteration"));
  if (record.starts > 1)
    text += fmt::format("; {} of {} starts agreed", record.agreeing_starts, record.starts);
  return text + '\n';
}

}  // namespace onegin::io
