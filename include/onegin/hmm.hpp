#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "onegin/emissions.hpp"
#include "onegin/execution.hpp"
#include "onegin/matrix.hpp"
#include "onegin/schema.hpp"
#include "onegin/sequences.hpp"
#include "onegin/statistics.hpp"
#include "onegin/structure.hpp"
#include "onegin/transitions.hpp"

namespace onegin {

/// A state for each row.
struct Path {
  Buffer<State> states;
  /// Of the path and the data together, summed over the sequences.
  double log_probability = 0;
};

struct Sample {
  Matrix observations;
  Buffer<State> states;
};

struct ResidualOptions {
  /// Judges each row by the earlier rows of its sequence alone, and not by all the others.
  bool forecast = false;
  /// Places a discrete value at random within its step of the distribution function, which makes
  /// its residual exactly normal, and not in the middle.
  bool randomised = false;
  std::uint64_t seed = 0;
};

/// Posteriors and statistics from one pass. They are also the gradient of the log-likelihood: with
/// respect to the log-likelihood of each row under each state (`posteriors`), and to the logs of
/// the start and transition probabilities (`statistics.start`, `statistics.transitions`).
struct Expectations {
  Matrix posteriors;
  Statistics statistics;
};

/// What a user should be told of results from a model that is not Hmm::exact.
inline constexpr const char* inexact_warning =
    "these chains are too many for exact inference, so the log-likelihood is a variational lower "
    "bound and the states are approximate";

/// A hidden Markov model with K states. Immutable, cheap to copy and safe to share among threads.
///
/// Logarithms are natural. Results per row cover all T rows of the data, in their order. A value
/// that the emissions cannot take throws DataError. A sequence of probability zero has
/// log-likelihood minus infinity, and whatever needs its states throws ImpossibleSequence.
class Hmm {
 public:
  /// Throws Error unless the parts agree in size and each distribution sums to 1.
  ///
  /// If `transitions` has silent nodes, `start` covers them too, and those with no move out are
  /// ends: each sequence must finish in one. "onegin/builder.hpp" makes such models by name.
  Hmm(std::vector<double> start, Transitions transitions, EmissionsPtr emissions,
      Schema schema = {});
  /// With a hidden process that is more than one first-order chain.
  Hmm(StructurePtr structure, EmissionsPtr emissions, Schema schema = {});

  /// Those that emit.
  std::size_t states() const { return states_; }
  /// Of the data: those of the emissions, and then any covariates.
  std::size_t columns() const;
  /// How many of the last of those are conditioned on and not emitted.
  std::size_t given_columns() const;
  /// How many of the first rows of a sequence are conditioned on.
  std::size_t lags() const { return exact() ? expansion_->emissions->lags() : 0; }
  /// These two throw Error for a model with a structure, which describes its own parameters.
  std::span<const double> start() const { return own_chain().start; }
  const Transitions& transitions() const { return own_chain().transitions; }
  /// Null for a first-order chain.
  const StructurePtr& structure() const { return structure_; }
  const EmissionsPtr& emissions() const { return emissions_; }
  const Schema& schema() const { return *schema_; }

  /// Whether it has neither a structure nor silent states, and so is its own expansion.
  bool plain() const { return structure_ == nullptr && chain_ == expansion_; }
  /// False only for factorial chains with additive emissions that are too many to expand. Their
  /// log-likelihoods are then variational lower bounds, their paths and `chain_posteriors` are
  /// approximate, and whatever needs the expansion throws Error.
  bool exact() const { return expansion_ != nullptr; }
  const Expansion& expansion() const;
  /// The number of states of each of several hidden chains; none for a model with one.
  std::vector<std::size_t> chain_sizes() const;

  /// The same schema with other parameters.
  Hmm with(std::vector<double> start, Transitions transitions, EmissionsPtr emissions) const;
  Hmm with(StructurePtr structure, EmissionsPtr emissions) const;
  Hmm with(EmissionsPtr emissions) const;
  /// The same parameters with another schema.
  Hmm named(Schema schema) const;

  /// Summed over the sequences, each times its weight.
  double log_likelihood(const Sequences& data, Execution execution = {}) const;
  /// One for each sequence.
  std::vector<double> log_likelihoods(const Sequences& data, Execution execution = {}) const;

  /// T x K: each state's probability given the rows up to and including this one.
  Matrix filter(const Sequences& data, Execution execution = {}) const;
  /// T x K: each state's probability given the whole sequence.
  Matrix posteriors(const Sequences& data, Execution execution = {}) const;
  /// For several hidden chains: the same with a column for each state of each chain.
  Matrix chain_posteriors(const Sequences& data, Execution execution = {}) const;
  /// A row for each two successive rows of a sequence, with the probability of state i followed by
  /// state j in column i * K + j.
  Matrix pair_posteriors(const Sequences& data, Execution execution = {}) const;

  /// The most probable path. Ties go to the lowest state, deciding from the last row backwards.
  /// Between two rows it takes the best route through any silent states.
  Path viterbi(const Sequences& data, Execution execution = {}) const;
  /// The most probable state of each row. As a path it may be impossible.
  Path posterior_path(const Sequences& data, Execution execution = {}) const;
  /// The `count` most probable paths, best first, or all the possible ones if those are fewer.
  std::vector<Path> best_paths(const Sequences& data, std::size_t count,
                               Execution execution = {}) const;
  /// Independent draws from the posterior of the whole path.
  std::vector<Path> sample_paths(const Sequences& data, std::size_t count, std::uint64_t seed = 0,
                                 Execution execution = {}) const;
  /// Of the data and these states together.
  double log_probability(const Sequences& data, std::span<const State> states) const;

  /// T x D pseudo-residuals, each standard normal if the model is right, and NaN where a value is
  /// missing. They stop at 8.2 either way, beyond which probabilities round to 1.
  Matrix residuals(const Sequences& data, const ResidualOptions& options = {},
                   Execution execution = {}) const;

  /// It stops sooner if it reaches an end. `given` has a row for each step, with the columns that
  /// the model conditions on and does not emit.
  Sample sample(std::size_t steps, std::uint64_t seed = 0, const Matrix& given = {}) const;

  /// The E-step. It counts the states and moves of the expansion.
  Statistics statistics(const Sequences& data, Execution execution = {}) const;
  /// With sequence weights, the posteriors are multiplied by them too.
  Expectations expectations(const Sequences& data, Execution execution = {}) const;
  /// The M-step. Zeros stay zero, and a state without weight keeps its parameters.
  Hmm reestimate(const Statistics& statistics, const Estimation& estimation = {}) const;

 private:
  Hmm(std::vector<double> start, Transitions transitions, EmissionsPtr emissions,
      std::shared_ptr<const Schema> schema);
  Hmm(StructurePtr structure, EmissionsPtr emissions, std::shared_ptr<const Schema> schema);

  const Expansion& own_chain() const;
  void check_parts() const;

  std::size_t states_;
  std::shared_ptr<const Expansion> chain_;  ///< As it was given, if there is no structure.
  StructurePtr structure_;
  std::shared_ptr<const Expansion> expansion_;
  EmissionsPtr emissions_;
  std::shared_ptr<const Schema> schema_;
};

}  // namespace onegin
