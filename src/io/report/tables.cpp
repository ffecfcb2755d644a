#include "io/report/tables.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/fail.hpp"
#include "emissions/description.hpp"
#include "io/model/record.hpp"
#include "io/report/html.hpp"
#include "io/report/svg.hpp"
#include "io/summary/model_grid.hpp"
#include "io/text.hpp"
#include "io/views/subject.hpp"
#include "training/uncertainty/information.hpp"
#include "training/uncertainty/intervals.hpp"

namespace onegin::io {
namespace {

using views::Subject;
using views::Variable;

/// Over the steps that the most probable path spends in the state: the mean, or for angles the mean
/// direction.
std::string mean_in_state(const Subject& subject, const Variable& variable, std::size_t state) {
  const bool angle = variable.kind == Variable::Kind::angle;
  double total = 0;
  double weight = 0;
  for (std::size_t step = 0; step < subject.data.rows(); ++step) {
    if (subject.path[step] != static_cast<State>(state) || std::isnan(variable(step))) continue;
    total += angle ? std::sin(variable(step)) : variable(step);
    weight += angle ? std::cos(variable(step)) : 1;
  }
  return weight == 0 ? "" : rounded(angle ? std::atan2(total, weight) : total / weight);
}

struct Visits {
  double steps = 0;
  std::size_t stays = 0;
};

std::vector<Visits> visits_by_state(const Subject& subject) {
  std::vector<Visits> visits(subject.model.states());
  const std::span<const std::size_t> offsets = subject.data.offsets();
  for (std::size_t sequence = 0; sequence < subject.data.count(); ++sequence) {
    for (std::size_t step = offsets[sequence]; step < offsets[sequence + 1]; ++step) {
      Visits& own = visits[subject.path[step]];
      ++own.steps;
      if (step == offsets[sequence] || subject.path[step] != subject.path[step - 1]) ++own.stays;
    }
  }
  return visits;
}

/// Throws Error with the reason if the curvature of the likelihood would mislead, or take long.
void check_for_curvature(const Subject& subject) {
  constexpr double most_work = 3e9;
  constexpr double most_parameters = 400;
  constexpr double most_gain = 0.25;
  const Hmm& model = subject.model;
  if (!model.exact()) fail("they need exact inference");
  const Expansion& chain = model.expansion();
  const auto parameters =
      static_cast<double>(free_parameters(model.emissions()->describe()) +
                          (model.structure() ? model.structure()->free_parameters({})
                                             : model.transitions().weights().size()));
  const auto pass =
      static_cast<double>(subject.data.rows() * (chain.transitions.weights().size() +
                                                 4 * chain.start.size() * model.columns()));
  if (parameters > most_parameters || parameters * pass > most_work)
    fail("they would take long; ask the fit for intervals");
  const Statistics statistics = model.statistics(subject.data, subject.execution);
  const Hmm next = model.reestimate(statistics, {.frozen = {{"start", {true}}}});
  if (!(next.log_likelihood(subject.data, subject.execution) - statistics.log_likelihood <
        most_gain))
    fail("the model is not the maximum-likelihood fit of these data");
}

NamedBounds curvature_bounds(const Subject& subject, double level) {
  check_for_curvature(subject);
  const FitOptions options{.init = subject.model, .threads = subject.execution.threads};
  const training::Specification specification(subject.data, options, subject.model.states(),
                                              training::profile_columns(subject.data, options));
  if (!specification.space().covers_emissions())
    fail("they need emissions of the built-in families");
  training::Monitor monitor;
  const training::Estimator estimator(specification, subject.data, monitor);
  const std::vector<Margin> margins =
      training::information_margins({estimator, subject.model}, level);
  if (margins.empty()) fail("the data do not determine all the parameters");
  return bounds_of(training::by_parameter(subject.model, margins, {}));
}

}  // namespace

std::string states_table(const Subject& subject) {
  constexpr std::size_t most_means = 3;
  if (!subject.model.exact()) return paragraph(views::inexact_cause, R"(p class="omitted")");
  std::vector<const Variable*> numbers;
  const std::vector<Variable> variables = views::emitted_variables(subject);
  std::string head = "<th>State</th><th>share</th><th>stays</th><th>mean stay</th>";
  for (const Variable& variable : variables) {
    if (variable.kind == Variable::Kind::symbol || numbers.size() == most_means) continue;
    numbers.push_back(&variable);
    head += element("th", escaped(variable.name));
  }
  const std::vector<Visits> visits = visits_by_state(subject);
  std::string body;
  for (const std::size_t state : subject.coloured) {
    const Visits& own = visits[state];
    std::string cells =
        element("th", svg_swatch({views::Mark::shade, views::colour_of(subject, state)}) +
                          escaped(printable(subject.schema.states[state]))) +
        fmt::format(
            "<td>{:.1f}%</td><td>{}</td><td>{}</td>", 100 * subject.shares[state], own.stays,
            own.stays == 0 ? ""
                           : fmt::format("{:.1f}", own.steps / static_cast<double>(own.stays)));
    for (const Variable* variable : numbers)
      cells += element("td", mean_in_state(subject, *variable, state));
    body += element("tr", cells) + '\n';
  }
  return element(R"(div class="table")",
                 element("table", element("thead", element("tr", head)) + element("tbody", body))) +
         paragraph(fmt::format("The share is that of the posteriors. The stays{} are those of the "
                               "most probable path.",
                               numbers.empty() ? "" : " and each column's mean"),
                   R"(p class="soft")");
}

std::string parameter_tables(const Subject& subject, const std::optional<FitRecord>& record) {
  constexpr double usual_level = 0.95;
  NamedBounds intervals = record ? record->intervals : NamedBounds();
  std::string notes;
  try {
    const bool recorded = !intervals.empty();
    if (!recorded) intervals = curvature_bounds(subject, usual_level);
    notes = paragraph(
        fmt::format("Under each estimate is its {:.6g}% interval, from {}.",
                    100 * (recorded ? record->level : usual_level),
                    recorded ? "the fit"
                             : "the curvature of the likelihood. A value near the end of its range "
                               "has none unless the fit is asked for intervals"),
        R"(p class="soft")");
  } catch (const Error& error) {
    notes = paragraph(fmt::format("There are no intervals, because {}.", error.what()),
                      R"(p class="omitted")");
  }
  if (subject.model.chain_sizes().empty() && subject.model.states() > Grid::most_cells) {
    notes += paragraph(
        fmt::format("The tables stop at {} states; the model file has them all.", Grid::most_cells),
        R"(p class="omitted")");
  }
  return element(R"(div class="tables")", html_tables(model_grid(subject.model, {}, intervals))) +
         notes;
}

}  // namespace onegin::io
