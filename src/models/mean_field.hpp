#pragma once

#include <cmath>
#include <vector>

#include "emissions/additive.hpp"
#include "models/structures/chains.hpp"
#include "onegin/hmm.hpp"

namespace onegin {

/// Structured variational inference (Ghahramani and Jordan) for factorial chains with additive
/// emissions. The posterior is taken to be independent between chains, and each chain in turn is
/// solved exactly against what the others are expected to leave unexplained.
class MeanField {
 public:
  /// Whether a model is of that kind, and too large to expand.
  static bool needed(const Structure& structure, const Emissions& emissions);
  /// The M-step, from what `statistics` returns.
  static Hmm reestimate(const Hmm& model, const Statistics& statistics,
                        const Estimation& estimation);
  static Sample sample(const Hmm& model, std::size_t steps, std::uint64_t seed);

  /// Borrows the model and the data.
  MeanField(const Hmm& model, const Sequences& data, Execution execution = {});

  // Each of these is for a new object.

  /// A lower bound on each sequence's log-likelihood.
  std::vector<double> bounds() &&;
  /// Their weighted sum.
  double bound() &&;
  /// Each chain's counts one after another, and the moments that Additive::regress takes.
  Statistics statistics() &&;
  Matrix chain_posteriors() &&;
  /// A path that no change to a single chain can improve.
  Path path() &&;
  double log_probability(std::span<const State> states) &&;

 private:
  struct Member {
    Hmm chain;       ///< With precomputed emissions.
    Matrix effects;  ///< K x D, in units in which the noise is standard normal.
    Matrix belief;   ///< T x K.
    Matrix evidence;
  };

  void settle();
  /// Takes the member's expected effect out of the residuals, or with `sign` -1 puts it back.
  void explain(const Member& member, double sign);
  /// Weighs the member's states against the others' residuals, which it leaves in their place.
  Sequences weigh(Member& member);
  void commit(Member& member, std::span<const State> states);
  /// Makes every member certain of its part of a path, and returns that path's log prior.
  double commit_all(std::span<const State> states);
  double expected_log_density(std::size_t row) const;
  std::vector<double> settled_bounds() const;
  double total_bound() const;
  std::vector<double> moments() const;
  bool missing(std::size_t row) const { return std::isnan(residuals_(row, 0)); }

  const Chains& chains_;
  const Additive& emissions_;
  const Sequences& data_;
  Execution execution_;
  std::vector<std::size_t> lengths_;
  std::vector<double> factor_;  ///< Cholesky's, of the covariance.
  Matrix residuals_;
  std::vector<Member> members_;
};

}  // namespace onegin
