#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "onegin/matrix.hpp"
#include "onegin/parameters.hpp"

// How sure a fit is of its parameters (docs/uncertainty.md).

namespace onegin {

struct UncertaintyOptions {
  /// Whether to find standard errors and intervals. Gibbs sampling always does.
  bool intervals = false;
  double level = 0.95;  ///< The probability that an interval holds the truth.
  /// Takes every interval from the bootstrap, and not only those that need it.
  bool bootstrap = false;
  std::size_t resamples = 200;  ///< Data sets that the bootstrap simulates and fits.
  std::size_t chains = 4;       ///< Of Gibbs sampling.
  std::size_t draws = 1000;     ///< That each chain keeps.
  std::size_t burn_in = 500;    ///< Draws that each chain discards first.
  /// The belief from which variational Bayes begins, as an earlier fit's Uncertainty::posterior.
  /// FitOptions::init then gives only the model's shape and its zeros.
  Hyperparameters posterior;
};

/// Where an interval comes from.
enum class Basis {
  fixed,        ///< The value was not estimated.
  information,  ///< The curvature of the log-likelihood.
  bootstrap,    ///< Fits to data that were simulated from the model.
  likelihood,   ///< How far the value can move before the log-likelihood falls too much.
  posterior,
};

std::string_view name_of(Basis basis);

struct Margin {
  double estimate = 0;
  double standard_error = 0;  ///< Or the posterior's standard deviation; NaN where there is none.
  double lower = 0;
  double upper = 0;
  Basis basis = Basis::fixed;
  /// Split R-hat, which is near 1 where the chains of Gibbs sampling agree; NaN for other methods.
  double r_hat = 0;
};

/// The intervals of one Parameter.
struct Intervals {
  std::string name;  ///< As in Estimation, with the numbers of its parts in front: "0.means".
  std::vector<std::size_t> shape;
  std::vector<Margin> margins;  ///< One for each element.
  /// From the posterior or the bootstrap: a row for each draw, chain after chain, and a column for
  /// each element.
  Matrix draws;
};

struct Uncertainty {
  /// Of a Bayesian fit, in full, under the names of Estimation::priors.
  Hyperparameters priors;
  /// Of a variational fit, whose model is the typical one under it.
  Hyperparameters posterior;
  double level = 0;
  /// For the start, the transitions and each parameter of the emissions, if they were asked for.
  std::vector<Intervals> intervals;
};

}  // namespace onegin
