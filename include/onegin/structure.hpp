#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "onegin/emissions.hpp"
#include "onegin/matrix.hpp"
#include "onegin/transitions.hpp"

// Hidden processes that are more than one first-order chain (docs/structure.md). K is the number of
// states. Each function throws Error if a parameter is out of range or the model too large to hold.

namespace onegin {

class Hmm;
class Structure;
using StructurePtr = std::shared_ptr<const Structure>;

/// A model as the first-order chain that the recursions run on.
struct Expansion {
  std::vector<double> start;
  Transitions transitions;
  EmissionsPtr emissions;
  std::vector<double> end;  ///< The weight of ending in each state; none means all 1.
  /// The model's state for each of these; none means that they are the same.
  std::vector<std::size_t> reported;

  std::size_t reported_as(std::size_t state) const {
    return reported.empty() ? state : reported[state];
  }
};

/// Takes the place of a model's start and transitions. Immutable.
class Structure {
 public:
  virtual ~Structure() = default;

  const Description& describe() const { return description_; }
  virtual std::size_t states() const = 0;
  /// Columns that it reads, which follow those of the emissions.
  virtual std::size_t covariates() const { return 0; }
  virtual std::size_t free_parameters(const Estimation& estimation) const;
  /// Whether `start` may be the stationary distribution of `transitions`.
  virtual bool may_be_stationary() const { return false; }

  /// The statistics of the result's emissions begin with those of `emissions`, unless `reestimate`
  /// is overridden.
  virtual Expansion expand(const EmissionsPtr& emissions) const = 0;
  /// The description, with expected counts in place of its distributions.
  virtual Description counts(const Expansion& expansion, const Statistics& statistics) const = 0;
  /// The M-step of a model that has this structure.
  virtual Hmm reestimate(const Hmm& model, const Statistics& statistics,
                         const Estimation& estimation) const;
  /// Draws the expanded state of a row with these covariates, given that of the row before.
  virtual std::size_t draw(const Expansion& expansion, std::size_t from,
                           std::span<const double> covariates, Random& random) const;

 protected:
  explicit Structure(Description description) : description_(std::move(description)) {}

 private:
  Description description_;
};

/// Any of the structures below; the inverse of Structure::describe.
StructurePtr make_structure(const Description& description);

/// A chain of order N. `transitions` is K^N x K, with a row for each history of N states, the
/// earliest varying slowest. `start` is the distribution of the first N states, in the same order.
StructurePtr higher_order(std::span<const double> start, const Matrix& transitions);

/// The odds of moving from state i to state j are in proportion to
/// exp(intercepts(i, j) + the sum over c of slopes[c](i, j) times covariate c of the row entered).
StructurePtr covariate_transitions(std::span<const double> start, const Matrix& intercepts,
                                   const std::vector<Matrix>& slopes);

/// The K x K transitions of such a structure into a row with these covariates.
Matrix transitions_at(const Structure& structure, std::span<const double> covariates);

// Semi-Markov models. A state lasts for a drawn number of rows, and then `transitions`, whose
// diagonal is zero, chooses the next. The last stay of a sequence may be cut short.

/// State k lasts 1 + a Poisson count of mean rates[k].
StructurePtr poisson_durations(std::span<const double> start, const Matrix& transitions,
                               std::span<const double> rates);

/// State k lasts 1 + a count of mean rates[k] and variance rates[k] + rates[k]^2 / sizes[k].
StructurePtr negative_binomial_durations(std::span<const double> start, const Matrix& transitions,
                                         std::span<const double> rates,
                                         std::span<const double> sizes);

/// State k lasts d rows with probability probabilities(k, d - 1).
StructurePtr free_durations(std::span<const double> start, const Matrix& transitions,
                            const Matrix& probabilities);

/// Hamilton's model, for one Gaussian column: a row's departure from its state's mean is the
/// `coefficients` times those of the P rows before it, plus noise. They are 1 x P, or K x P to
/// switch with the row's state. The first P rows are conditioned on.
StructurePtr mean_adjusted(std::span<const double> start, const Matrix& transitions,
                           const Matrix& coefficients);

/// One of several hidden chains.
struct HiddenChain {
  std::vector<double> start;
  /// A row for each combination of the parents' states, the first parent varying slowest.
  Matrix transitions;
  /// The chains whose states decide its next one. None means itself alone.
  std::vector<std::size_t> parents;
};

/// Chains that run side by side: factorial if each is its own only parent, and otherwise coupled.
/// The model's states are the combinations of theirs, the first chain varying slowest.
StructurePtr hidden_chains(const std::vector<HiddenChain>& chains);

/// Emissions for hidden chains in which each chain emits columns of its own.
EmissionsPtr separate_emissions(const std::vector<EmissionsPtr>& of_each_chain);

/// Gaussian emissions for hidden chains: the mean is the sum over the chains of the row of
/// `contributions[chain]` for that chain's state. The covariance is D x D.
EmissionsPtr additive_gaussian(const std::vector<Matrix>& contributions, const Matrix& covariance);

}  // namespace onegin
