#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "onegin/emissions.hpp"
#include "onegin/matrix.hpp"
#include "onegin/schema.hpp"
#include "onegin/sequences.hpp"

// The built-in emission families. K is the number of states, D of columns, M of symbols.
// Each function throws Error, naming the parameter and the element, if one is out of range.

namespace onegin {

/// K x M; each row sums to 1.
EmissionsPtr categorical(const Matrix& probabilities);

/// Independent columns: both K x D.
EmissionsPtr gaussian(const Matrix& means, const Matrix& variances);

/// K x D means, and a D x D covariance for each state or one for all.
EmissionsPtr multivariate_gaussian(const Matrix& means, const std::vector<Matrix>& covariances);

/// K x D.
EmissionsPtr poisson(const Matrix& rates);

/// K x C weights over the K * C states of `components`, of which state k mixes those from k * C.
EmissionsPtr mixture(const Matrix& weights, EmissionsPtr components);

/// Columns that are independent given the state; each part takes the next of them.
EmissionsPtr product(std::vector<EmissionsPtr> parts);

/// State k emits as state `sources[k]` of `shared` does, also after training.
EmissionsPtr tied(std::vector<std::size_t> sources, EmissionsPtr shared);

/// For data whose K columns are already each state's log-likelihood.
EmissionsPtr precomputed(std::size_t states);

/// Any built-in family; the inverse of Emissions::describe.
EmissionsPtr make_emissions(const Description& description);

/// The names that EmissionShape::families accepts.
std::vector<std::string> family_names();

enum class Covariance { full, diagonal, tied, spherical };

/// Whether each state of a regression has its own.
enum class Slopes { switching, shared };

/// The kind of emissions to fit.
struct EmissionShape {
  /// One name for all columns, or one for each. No name, or an empty one, means `categorical` for
  /// a column with symbols and `gaussian` for the rest.
  std::vector<std::string> families;
  Covariance covariance = Covariance::full;
  std::size_t mixtures = 1;    ///< Components in each state.
  std::size_t lags = 0;        ///< Earlier rows on which Gaussian and categorical columns depend.
  std::size_t regressors = 0;  ///< The last columns, which explain the Gaussian ones before them.
  Slopes slopes = Slopes::switching;
};

/// Emissions of that shape in which every state is alike and roughly fits the whole of `data`.
/// Throws DataError at the first value that its family cannot take.
EmissionsPtr blank_emissions(const EmissionShape& shape, std::size_t states, const Sequences& data,
                             const Schema& schema = {});

}  // namespace onegin
