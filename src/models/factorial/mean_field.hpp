#pragma once

#include <vector>

#include "models/factorial/standardised.hpp"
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
    Hmm chain;              ///< With precomputed emissions.
    const Matrix& effects;  ///< K x D, standardised.
    Matrix belief;          ///< T x K.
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
  Sequences evidence_of(const Member& member) const {
    return {member.evidence, standardised_.lengths};
  }

  const Chains& chains_;
  const Additive& emissions_;
  const Sequences& data_;
  Execution execution_;
  Standardised standardised_;
  Matrix residuals_;
  std::vector<Member> members_;
};

}  // namespace onegin
