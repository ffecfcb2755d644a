#pragma once

#include <span>

#include "onegin/random.hpp"

// Random draws. The count distributions of <random> call lgamma, which is not safe on several
// threads, and differ between standard libraries.

namespace onegin {

/// Of scale 1; never 0.
double gamma_variate(double shape, Random& random);
double beta_variate(double a, double b, Random& random);
double poisson_variate(double rate, Random& random);
double binomial_variate(double trials, double probability, Random& random);

/// Replaces concentrations by a draw from their Dirichlet distribution. Only zeros give zeros.
void dirichlet_variate(std::span<double> values, Random& random);

}  // namespace onegin
