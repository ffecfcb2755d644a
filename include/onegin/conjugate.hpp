#pragma once

#include <memory>
#include <span>

#include "onegin/emissions.hpp"

namespace onegin {

/// Bayesian inference on the parameters of emissions that have a conjugate prior: what variational
/// training, Gibbs sampling and adaptation need.
///
/// A `belief`, prior or posterior, is plain data under the names of Estimation::priors, so it can
/// be read and set. It must be proper: `complete_prior` makes it so.
class Conjugate {
 public:
  virtual ~Conjugate() = default;

  /// The prior for an M-step whose mode is these parameters, and which weighs as much as `rows`
  /// rows in each state (in each component, for a mixture's parts).
  virtual Hyperparameters prior_around(double rows) const = 0;

  /// `given`, with each entry at its full size and vague ones about these parameters for the rest.
  virtual Hyperparameters complete_prior(const Hyperparameters& given) const = 0;

  virtual Hyperparameters posterior(std::span<const double> statistics,
                                    const Hyperparameters& prior) const = 0;

  /// The emissions with the belief's mean parameters; for a Gaussian, its mean precision.
  virtual EmissionsPtr typical(const Hyperparameters& belief) const = 0;

  /// Emissions for a variational E-step: their log-likelihoods are the expected ones, so their
  /// likelihoods sum to less than 1.
  virtual EmissionsPtr expected(const Hyperparameters& belief) const = 0;

  /// The Kullback-Leibler divergence of `belief` from `prior`.
  virtual double divergence(const Hyperparameters& belief, const Hyperparameters& prior) const = 0;

  virtual EmissionsPtr draw(const Hyperparameters& belief, Random& random) const = 0;
};

/// Throws Error if the family, or that of a part, has no conjugate prior.
std::unique_ptr<Conjugate> make_conjugate(const Description& description);

}  // namespace onegin
