#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

namespace onegin {

/// The values that a parameter may take.
enum class Domain {
  real,
  positive,
  non_negative,
  probability,   ///< From 0 to 1.
  distribution,  ///< Sums to 1 along the last axis.
  covariance,    ///< Symmetric and positive definite in the last two axes.
  angle,         ///< Radians.
  constant,      ///< Part of the model's structure; never estimated.
};

/// A named array, stored with the last axis varying fastest.
struct Parameter {
  std::string name;
  std::vector<std::size_t> shape;
  std::vector<double> values;
  /// The last two are set by Emissions::describe and ignored by make_emissions.
  Domain domain = Domain::real;
  bool per_state = true;  ///< Whether the first axis runs over the states.

  bool operator==(const Parameter&) const = default;
};

/// Emissions as plain data. Model files, summaries, Python attributes and the counting of
/// parameters all work from this, so none of them knows any family.
struct Description {
  std::string family;
  std::vector<Parameter> parameters;
  std::vector<Description> parts;  ///< Of families built from others, such as mixtures.

  bool operator==(const Description&) const = default;
};

/// The parameters of conjugate priors or posteriors, by name.
using Hyperparameters = std::map<std::string, std::vector<double>>;

/// How an M-step departs from plain maximum likelihood.
///
/// Each vector holds one element for all, or one for each element of the array that it concerns.
struct Estimation {
  /// The hyperparameters of conjugate priors, by name: `start` and `transitions` are Dirichlet
  /// concentrations, and each family documents its own.
  Hyperparameters priors;
  /// Parameters that keep their values, by name: `start`, `transitions` or a Parameter's.
  std::map<std::string, std::vector<bool>> frozen;
  /// The least variance that a state may have in each column.
  std::vector<double> variance_floors;
};

}  // namespace onegin
