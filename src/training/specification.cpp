#include "training/specification.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "base/fail.hpp"
#include "emissions/description.hpp"
#include "emissions/estimation.hpp"
#include "models/structures/registry.hpp"
#include "onegin/conjugate.hpp"
#include "training/checks/conditioning.hpp"
#include "training/stationary.hpp"
#include "training/structure/structure_start.hpp"

namespace onegin::training {
namespace {

std::vector<double> uniform_where_positive(std::span<const double> values) {
  const auto count = std::count_if(values.begin(), values.end(), [](double v) { return v > 0; });
  std::vector<double> uniform;
  for (const double value : values)
    uniform.push_back(value > 0 ? 1 / static_cast<double>(count) : 0);
  return uniform;
}

Matrix blank_transitions(const FitOptions& options, std::size_t states) {
  Matrix moves = options.allowed.rows() > 0 ? options.allowed : Matrix::filled(states, states, 1);
  for (std::size_t from = 0; from < states; ++from) {
    for (std::size_t to = 0; to < states && options.topology == Topology::left_right; ++to) {
      if (to < from || (to > from && to - from - 1 > options.skips)) moves(from, to) = 0;
    }
    const std::vector<double> uniform = uniform_where_positive(moves.row(from));
    if (sum(uniform) == 0) fail("no move from state {} is allowed; allow at least one", from);
    std::copy(uniform.begin(), uniform.end(), moves.row(from).begin());
  }
  return moves;
}

Hmm blank_model(const Sequences& data, const FitOptions& options, std::size_t states) {
  std::vector<double> may_start(states, options.topology == Topology::ergodic ? 1 : 0);
  may_start.front() = 1;
  const std::vector<std::size_t>& sources = options.tied;
  const std::size_t distinct =
      sources.empty() ? states : *std::max_element(sources.begin(), sources.end()) + 1;
  const EmissionsPtr emissions = blank_emissions(options.emissions, distinct, data, options.schema);
  return {uniform_where_positive(may_start), blank_transitions(options, states),
          sources.empty() ? emissions : tied(sources, emissions), options.schema};
}

Hmm with_first_start(const Hmm& model, Start start) {
  if (start != Start::uniform) return model;
  if (model.structure()) return with_uniform_start(model);
  return model.with(uniform_where_positive(model.start()), model.transitions(), model.emissions());
}

std::vector<Hmm> with_first_starts(std::vector<Hmm> models, Start start) {
  for (Hmm& model : models) model = with_first_start(model, start);
  return models;
}

Hmm given_model(const FitOptions& options) {
  const Hmm& init = *options.init;
  Schema schema = options.schema == Schema{} ? init.schema() : options.schema;
  if (schema.states.empty()) schema.states = init.schema().states;
  schema.silent = init.schema().silent;
  return with_first_start(init.named(std::move(schema)), options.start);
}

/// The Dirichlet prior that adds `weight` counts in the proportions of `probabilities`.
std::vector<double> concentrations(std::span<const double> probabilities, double weight) {
  std::vector<double> prior;
  for (const double probability : probabilities) prior.push_back(1 + weight * probability);
  return prior;
}

void check_priors(const FitOptions& options, const Emissions& emissions) {
  for (const auto& [name, values] : options.estimation.priors) {
    if (name == "start" || name == "transitions" || name == "duration_probabilities") continue;
    const Description description = emissions.describe();
    if (!takes_prior(description, name)) {
      fail("{} emissions take no prior named \"{}\"", description.family, name);
    }
  }
}

Estimation implied_estimation(const FitOptions& options, const Hmm& reference,
                              std::span<const ColumnProfile> columns) {
  Estimation estimation = options.estimation;
  // Priors that were given stay: neither `merge` nor `emplace` overwrites.
  if (options.relevance > 0) {
    estimation.priors.emplace("start", concentrations(reference.start(), options.relevance));
    estimation.priors.emplace("transitions",
                              concentrations(reference.transitions().weights(), options.relevance));
    const auto conjugate = make_conjugate(reference.emissions()->describe());
    estimation.priors.merge(conjugate->prior_around(options.relevance));
  }
  if (options.start == Start::smoothed && reference.structure()) {
    const std::vector<double> uniform =
        uniform_where_positive(structure_start(*reference.structure()).values);
    estimation.priors.emplace("start", std::vector{1 + uniform[argmax(uniform)]});
  } else if (options.start == Start::smoothed) {
    estimation.priors.emplace("start",
                              concentrations(uniform_where_positive(reference.start()), 1));
  } else if (options.start != Start::free) {
    estimation.priors.erase("start");
    estimation.frozen["start"] = {true};
  }
  // The few rows of an adaptation say little about scale, and its prior bounds the variances.
  if (estimation.variance_floors.empty() && options.relevance == 0) {
    for (const ColumnProfile& column : columns) {
      estimation.variance_floors.push_back(column.resolution * column.resolution);
    }
  }
  return estimation;
}

}  // namespace

Specification::Specification(const Sequences& data, const FitOptions& options, std::size_t states,
                             std::span<const ColumnProfile> columns, std::vector<Hmm> starts)
    : options_(options),
      starts_(with_first_starts(std::move(starts), options.start)),
      reference_(options.init      ? given_model(options)
                 : starts_.empty() ? blank_model(data, options, states)
                                   : starts_.front()),
      estimation_(implied_estimation(options, reference_, columns)),
      space_(reference_, estimation_) {
  if (space_.covers_emissions() && !options.textbook)
    check_priors(options, *reference_.emissions());
  if (options.estimation.variance_floors.empty())
    lower_floors(reference_, data, estimation_.variance_floors);
  for (std::size_t sequence = 0; sequence < data.count(); ++sequence) {
    const std::size_t all = data.offsets()[sequence + 1] - data.offsets()[sequence];
    const auto length = static_cast<double>(all - std::min(all, reference_.lags()));
    rows_ += data.weights().empty() ? length : length * data.weights()[sequence];
  }
}

std::size_t Specification::free_parameters() const {
  const StructurePtr& structure = reference_.structure();
  return (structure ? structure->free_parameters(estimation_) : space_.chain_parameters()) +
         onegin::free_parameters(reference_.emissions()->describe(), estimation_);
}

Hmm Specification::admit(const Hmm& model) const {
  Hmm lifted = options_.textbook ? model : space_.lift(model, rows_);
  if (options_.start != Start::stationary) return lifted;
  if (lifted.structure()) return with_stationary_start(lifted);
  return lifted.with(stationary_start(lifted.transitions()), lifted.transitions(),
                     lifted.emissions());
}

Hmm Specification::maximise(const Hmm& model, const Statistics& statistics) const {
  const Hmm next = model.reestimate(statistics, estimation_);
  if (options_.start != Start::stationary) return admit(next);
  if (model.structure())
    return admit(with_stationary_transitions(next, model, statistics, estimation_));
  const Transitions transitions =
      maximise_stationary(model.transitions(), transitions_table(model), statistics.transitions,
                          statistics.start, estimation_);
  return admit(
      next.with({next.start().begin(), next.start().end()}, transitions, next.emissions()));
}

double Specification::log_prior(const Hmm& model) const {
  if (model.structure()) {
    return log_structure_prior(model.structure()->describe(), estimation_) +
           model.emissions()->log_prior(
               {.priors = estimation_.priors, .frozen = estimation_.frozen});
  }
  return log_dirichlet_prior(start_table(model), estimation_) +
         log_dirichlet_prior(transitions_table(model), estimation_) +
         model.emissions()->log_prior(estimation_);
}

}  // namespace onegin::training
