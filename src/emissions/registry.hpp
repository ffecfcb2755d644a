#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <utility>

#include "emissions/support.hpp"
#include "onegin/conjugate.hpp"
#include "onegin/families.hpp"

namespace onegin {

/// Of the values of a column that are not missing.
struct ColumnSummary {
  double mean = 0;
  double variance = 1;  ///< Positive, even for a constant column.
  double least = 0;
  double most = 0;          ///< Or a binomial's trials, if they were given.
  double zeros = 0;         ///< Their share of the values.
  std::size_t symbols = 0;  ///< That the schema names.

  /// The mean of values that cannot be negative, kept above 0.
  double typical() const { return mean > 0 ? mean : 0.01; }
};

/// What a family needs to know to make blank emissions for some adjacent columns.
struct Outline {
  const Sequences& data;
  const EmissionShape& shape;
  std::size_t states;  ///< With mixtures, the number of all components.
  std::size_t first;
  std::span<const ColumnSummary> columns;

  /// A table over states and columns. The components of a mixture see means that differ a little,
  /// since training could never part identical ones.
  Parameter table(std::string_view name, double (*value)(const ColumnSummary&)) const;
};

/// How a family is found by name. Each family's file defines one, and registry.cpp lists them.
struct Family {
  std::string_view name;
  EmissionsPtr (*make)(Description description);
  /// Null for a family that cannot be fitted by name.
  std::vector<Parameter> (*blank)(const Outline& outline) = nullptr;
  Support support;
  std::unique_ptr<Conjugate> (*conjugate)(const Description& description) = nullptr;
  bool joins_columns = true;  ///< Whether adjacent columns make one set of blank emissions.
};

template <class Built>
EmissionsPtr construct(Description description) {
  return std::make_shared<const Built>(std::move(description));
}

/// Null if there is none.
const Family* look_up_family(std::string_view name);

/// Throws Error, listing the known names, if there is none.
const Family& find_family(std::string_view name);

}  // namespace onegin
