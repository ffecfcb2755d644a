#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "onegin/families.hpp"
#include "onegin/hmm.hpp"
#include "onegin/uncertainty.hpp"

namespace onegin {

/// How the first state's distribution is estimated.
enum class Start {
  smoothed,    ///< With one pseudo-count spread over the allowed states.
  free,        ///< By maximum likelihood, which on one sequence puts all the weight on one state.
  stationary,  ///< As the stationary distribution of the transitions.
  uniform,
};

enum class Topology {
  ergodic,     ///< Any state may follow any other.
  left_right,  ///< Sequences begin in state 0 and never move back.
};

enum class Method { em, viterbi, variational, gibbs };

enum class Criterion {
  bic,
  aic,
  icl,       ///< BIC with the probability of the best path in place of the likelihood.
  held_out,  ///< Minus twice the cross-validated log-likelihood.
};

/// The numbers of states to try. With none given, more are tried while they help.
struct StateRange {
  StateRange() = default;
  StateRange(std::size_t states)  // NOLINT(google-explicit-constructor): `.states = 3`
      : least(states), most(states) {}
  StateRange(std::size_t from, std::size_t to) : least(from), most(to) {}

  std::size_t least = 0;
  std::size_t most = 0;
};

/// How long a state lasts.
enum class Durations { geometric, poisson, negative_binomial, free };

/// Whether lags act on departures from the states' means, and if so with what coefficients.
enum class MeanAdjusted { no, shared, switching };

/// A hidden process that is more than one first-order chain (docs/structure.md). Choose one kind.
struct StructureShape {
  std::size_t order = 1;
  /// The transitions are logistic in this many columns, which are the last of the data.
  std::size_t covariates = 0;
  Durations durations = Durations::geometric;
  /// No free-form stay is longer, and any other then ends at a constant rate. 0 leaves it to the
  /// data.
  std::size_t max_duration = 0;
  /// This many independent chains, whose effects add up to the mean of a Gaussian. Here and with
  /// `coupled`, FitOptions::states counts those of each chain, and is 2 unless given.
  std::size_t factorial = 1;
  /// A chain for each column, whose next state depends on the states of its parents.
  bool coupled = false;
  std::vector<std::vector<std::size_t>> parents;  ///< Of each coupled chain; by default all.
  MeanAdjusted mean_adjusted = MeanAdjusted::no;  ///< For the lags of the emissions.
};

struct Progress {
  std::size_t states = 0;
  std::string stage;
  std::size_t iteration = 0;
  double log_likelihood = 0;
};

struct FitOptions {
  StateRange states;
  Criterion criterion = Criterion::bic;  ///< Chooses among numbers of states.
  EmissionShape emissions;
  Start start = Start::smoothed;
  Topology topology = Topology::ergodic;
  std::size_t skips = 0;  ///< States that a left-to-right move may pass over.
  /// K x K, or empty. The moves whose entry is zero are forbidden.
  Matrix allowed;
  /// A number for each state, or empty. States with the same number share their emissions.
  std::vector<std::size_t> tied;
  StructureShape structure;
  Method method = Method::em;
  /// Train from this model instead of searching. Its zeros stay zero and its states keep their
  /// order.
  std::optional<Hmm> init;
  /// Priors, frozen parameters (which keep their values in `init`) and variance floors. Floors that
  /// are not given come from the data, and a fit that rests on those loses to one that does not.
  Estimation estimation;
  /// Above zero, adapts `init` to the data: it is the mode of a prior that weighs as much as this
  /// many rows in each state or mixture component.
  double relevance = 0;
  /// Baum-Welch from `init` exactly as printed: no acceleration, no floor that was not given, and a
  /// stop one iteration after the log-likelihood gains less than `tolerance`, which may be
  /// negative. `Fit::history` is then the log-likelihood before each iteration.
  bool textbook = false;
  Schema schema;      ///< Names for the messages, and for the fitted model to remember.
  double effort = 1;  ///< Multiplies the work spent on searching.
  std::size_t max_iterations = 10000;
  double tolerance = 1e-6;  ///< Converged when the log-likelihood is about this near its limit.
  std::uint64_t seed = 0;
  unsigned threads = 0;
  /// Called on the calling thread, at least several times a second. Throw from it to stop.
  std::function<void(const Progress&)> progress;
  /// How a warning names a row. By default "row 12", counted from 0.
  std::function<std::string(std::size_t row)> place;
  UncertaintyOptions uncertainty;
  /// A file in which a long fit keeps its work until it ends. Run again after an interruption, the
  /// same fit goes on from there to the same result.
  std::string checkpoint;
};

/// One number of states that was tried.
struct Candidate {
  std::size_t states = 0;
  std::size_t parameters = 0;
  double log_likelihood = 0;
  double aic = 0;
  double bic = 0;
  double score = 0;        ///< By the chosen criterion; the lowest wins.
  bool collapsed = false;  ///< Onto repeated values, so it loses to a sound fit of several states.
};

struct Fit {
  Hmm model;
  double log_likelihood = 0;   ///< What `model.log_likelihood` gives for the data, unlabelled.
  std::size_t parameters = 0;  ///< The free ones.
  double aic = 0;
  double bic = 0;
  bool converged = false;
  std::size_t iterations = 0;
  /// The winning start's objective as it rose: the log-likelihood, with any labels, plus the log
  /// density of any prior; or the variational bound.
  std::vector<double> history;
  std::vector<double> shares;  ///< The part of the rows that each state explains, if one chain.
  std::size_t starts = 0;
  std::size_t agreeing_starts = 0;  ///< Those that reached the winner's optimum.
  std::vector<Candidate> candidates;
  std::vector<std::string> warnings;
  Uncertainty uncertainty;
};

/// Finds the best model of the data (docs/training.md). Labelled states keep their numbers. The
/// result depends on the seed, not on the threads.
Fit fit(const Sequences& data, const FitOptions& options = {});

}  // namespace onegin
