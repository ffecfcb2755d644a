#include "onegin/fit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/fail.hpp"
#include "models/structures/sizes.hpp"
#include "training/canonical.hpp"
#include "training/checks/collapse.hpp"
#include "training/checks/conditioning.hpp"
#include "training/checks/options.hpp"
#include "training/checks/warnings.hpp"
#include "training/excerpt.hpp"
#include "training/search/search.hpp"
#include "training/search/twins.hpp"
#include "training/structure/lifting.hpp"
#include "training/structure/structure_shape.hpp"
#include "training/uncertainty/uncertainty.hpp"
#include "training/uncertainty/variational.hpp"

namespace onegin {
namespace training {
namespace {

/// With no range given, states are added up to this many, or until `patience` in a row do not help.
constexpr std::size_t most_unasked_states = 12;
constexpr std::size_t patience = 2;

/// A search keeps dozens of models with their statistics.
constexpr std::size_t most_parameters_to_search = 5'000'000;

constexpr std::size_t folds = 4;
constexpr std::size_t pieces_per_fold = 3;

/// How many of the first states have numbers that mean something to the user.
std::size_t fixed_states(const Sequences& data, const FitOptions& options) {
  const auto by_element = [](const auto& prior) { return prior.second.size() > 1; };
  const auto& priors = options.estimation.priors;
  if (options.init || options.topology != Topology::ergodic || options.allowed.rows() > 0 ||
      !options.tied.empty() || std::any_of(priors.begin(), priors.end(), by_element)) {
    return max_states;
  }
  return labelled_states(data);
}

/// The log-likelihood of each part of the data under a model trained on the others.
double cross_validate(const Estimator& estimator, std::span<const ColumnProfile> columns) {
  const Sequences& data = estimator.data();
  const bool may_cut = estimator.specification().options().topology == Topology::ergodic;
  const std::vector<Piece> pieces =
      cut(data, may_cut ? divide_up(data.rows(), folds * pieces_per_fold) : data.rows());
  if (pieces.size() < 2) fail("there are too few sequences to hold any out; use another criterion");
  double total = 0;
  for (std::size_t fold = 0; fold < std::min(folds, pieces.size()); ++fold) {
    std::vector<Piece> seen;
    std::vector<Piece> unseen;
    for (std::size_t index = 0; index < pieces.size(); ++index) {
      (index % folds == fold ? unseen : seen).push_back(pieces[index]);
    }
    const Excerpt training(data, seen);
    const auto on_fold =
        make_estimator(estimator.specification(), training.sequences(), estimator.monitor());
    const Outcome outcome = train(*on_fold, columns, infinity);
    total += outcome.run.estimate().model.log_likelihood(Excerpt(data, unseen).sequences(),
                                                         estimator.execution());
  }
  return total;
}

double score_of(const Fit& fit, const Estimator& estimator,
                std::span<const ColumnProfile> columns) {
  switch (estimator.specification().options().criterion) {
    case Criterion::aic:
      return fit.aic;
    case Criterion::icl: {
      const Path path = fit.model.viterbi(estimator.data(), estimator.execution());
      return fit.bic + 2 * (fit.log_likelihood - path.log_probability);
    }
    case Criterion::held_out:
      return -2 * cross_validate(estimator, columns);
    case Criterion::bic:
      break;
  }
  return fit.bic;
}

void measure(Fit& fit, const Estimator& estimator) {
  fit.log_likelihood = estimator.log_likelihood(fit.model, false);
  const auto parameters = static_cast<double>(fit.parameters);
  fit.aic = 2 * parameters - 2 * fit.log_likelihood;
  fit.bic = parameters * std::log(estimator.specification().rows()) - 2 * fit.log_likelihood;
}

/// The log-likelihood below which a model cannot beat `rival`, as far as that can be known.
double needed_to_beat(const Candidate* rival, const Estimator& estimator) {
  const Specification& specification = estimator.specification();
  const FitOptions& options = specification.options();
  if (rival == nullptr || rival->collapsed || options.criterion == Criterion::held_out ||
      options.method != Method::em || !estimator.data().labels().empty()) {
    return -infinity;
  }
  const double price = options.criterion == Criterion::aic ? 2 : std::log(specification.rows());
  return (price * static_cast<double>(specification.free_parameters()) - rival->score) / 2;
}

Fit fit_states(const Estimator& estimator, std::span<const ColumnProfile> columns,
               const Candidate* rival) {
  const Specification& specification = estimator.specification();
  const FitOptions& options = specification.options();
  Outcome outcome = train(estimator, columns, needed_to_beat(rival, estimator));
  std::size_t fixed = fixed_states(estimator.data(), options);
  if (options.method == Method::variational && !options.init) {
    outcome.run = empty_surplus_states(outcome.run, estimator, fixed);
    fixed = max_states;  // They are in order now.
  } else if (fixed == 0 && options.schema.states.empty() && !is_structured(options.structure)) {
    outcome = or_with_twins(std::move(outcome), estimator, columns);
  }
  const Estimate& estimate = outcome.run.estimate();
  const std::vector<std::size_t> order = has_chains(estimate.model)
                                             ? std::vector<std::size_t>()
                                             : canonical_order(*estimate.model.emissions(), fixed);

  Fit fit{.model = order.empty() ? estimate.model : reordered(estimate.model, order),
          .parameters = specification.free_parameters(),
          .converged = outcome.run.converged(options.tolerance),
          .iterations = outcome.run.iterations(),
          .history = outcome.run.history(),
          .starts = outcome.starts,
          .agreeing_starts = outcome.agreeing_starts,
          .warnings = warnings_about(outcome, estimator, columns, order),
          .uncertainty = {.posterior = estimate.belief}};
  measure(fit, estimator);
  const std::vector<double> rows = occupancies(estimate);
  for (const std::size_t state : order) fit.shares.push_back(rows[state] / sum(rows));
  fit.candidates = {{fit.model.states(), fit.parameters, fit.log_likelihood, fit.aic, fit.bic,
                     score_of(fit, estimator, columns), outcome.collapsed}};
  return fit;
}

/// The lowest wins. A collapsed fit loses to sound ones, except to those that do no better than the
/// `first` does with one state: a meter that reads 0 when off plainly has two. But on `coarse`
/// data a state for each value would only spell the data out.
std::pair<int, double> rank_of(const Candidate& candidate, const Candidate& first, bool coarse) {
  if (candidate.states == 1) return {2, candidate.score};
  const bool helps = first.states > 1 || candidate.score < first.score;
  if (!candidate.collapsed) return {helps ? 0 : 2, candidate.score};
  return {helps && !coarse ? 1 : 3, candidate.score};
}

Fit choose_states(const Sequences& data, const Corpus* corpus, const FitOptions& options,
                  StateRange range, std::span<const ColumnProfile> columns, Monitor& monitor) {
  const auto fit_with = [&](std::size_t states, const Candidate* rival) {
    Specification specification(data, options, states, columns,
                                lifted_starts(data, options, states, columns, monitor));
    if (corpus != nullptr) specification.set_rows(corpus->rows());
    if (!options.init && specification.free_parameters() > most_parameters_to_search) {
      fail(
          "{} states would have {} parameters, too many to search for; the limit without init is "
          "{}",
          states, specification.free_parameters(), most_parameters_to_search);
    }
    check_uncertainty(specification);
    return fit_states(*make_estimator(specification, data, monitor, corpus), columns, rival);
  };
  const bool open = range.most == 0;
  Fit best = fit_with(range.least, nullptr);
  if (range.least == range.most) return best;
  std::vector<Candidate> candidates = best.candidates;
  const std::vector<std::size_t> coarse = coarse_columns(data, options, columns);
  const auto rank = [&](const Fit& fit) {
    return rank_of(fit.candidates.front(), candidates.front(), !coarse.empty());
  };
  for (std::size_t states = range.least + 1; states <= (open ? most_unasked_states : range.most);
       ++states) {
    if (open && states > best.model.states() + patience) break;
    if (open && !has_room_for_order(states, remembered_states(options))) break;
    Fit fit = fit_with(states, &best.candidates.front());
    candidates.push_back(fit.candidates.front());
    if (rank(fit) < rank(best)) best = std::move(fit);
  }
  if (best.model.states() == 1) warn_of_coarse_columns(best, columns, coarse);
  if (open && best.model.states() == most_unasked_states) {
    best.warnings.push_back(fmt::format(
        "{} states fit best, but no more were tried; give a range of states to go further",
        most_unasked_states));
  }
  best.candidates = std::move(candidates);
  return best;
}

Fit fit_in_full(const Sequences& data, const Corpus* corpus, const FitOptions& options,
                Monitor& monitor) {
  const StateRange range = states_to_try(data, options);
  const std::vector<ColumnProfile> columns =
      options.textbook ? std::vector<ColumnProfile>{} : profile_columns(data, options);
  Fit best = choose_states(data, corpus, options, range, columns, monitor);
  for (std::string& warning : missing_input_warnings(*best.model.emissions(), data)) {
    best.warnings.push_back(std::move(warning));
  }
  const EmissionShape& asked = options.emissions;
  if (options.init &&
      (asked.covariance != Covariance::full || asked.mixtures > 1 || asked.lags > 0)) {
    best.warnings.emplace_back(
        "the emissions keep the shape of init, so covariance, mixtures and lags have no effect");
  }
  if (wants_uncertainty(options)) {
    const std::vector<Hmm> shape(best.model.structure() ? 1 : 0, best.model);
    const Specification specification(data, options, best.model.states(), columns, shape);
    const auto estimator = make_estimator(specification, data, monitor);
    add_uncertainty(best, *estimator);
    if (options.method == Method::gibbs) measure(best, *estimator);
    warn_of_posterior_collapse(best, *estimator, columns);
  }
  return best;
}

/// With a corpus, `data` are an excerpt of it.
Fit fit_watched(const Sequences& data, const Corpus* corpus, const FitOptions& options) {
  check_options(data, options);
  check_uncertainty(data, options);
  Monitor monitor(options.checkpoint);
  std::optional<Fit> result;
  monitor.watch([&] { result = fit_in_full(data, corpus, options, monitor); }, options.progress);
  monitor.checkpoint().discard();
  return std::move(*result);
}

}  // namespace
}  // namespace training

Fit fit(const Sequences& data, const FitOptions& options) {
  return training::fit_watched(data, nullptr, options);
}

void check_for_corpus(const FitOptions& options) {
  const auto refuse = [](std::string_view what) {
    fail("{} needs all the data in memory at once, and these are in pieces", what);
  };
  if (options.method != Method::em) refuse("a method other than em");
  if (options.criterion != Criterion::bic && options.criterion != Criterion::aic)
    refuse("a criterion other than bic or aic");
  if (training::wants_uncertainty(options)) refuse("finding intervals");
}

Fit fit(const Corpus& corpus, const Sequences& excerpt, const FitOptions& options) {
  check_for_corpus(options);
  return training::fit_watched(excerpt, &corpus, options);
}

}  // namespace onegin
