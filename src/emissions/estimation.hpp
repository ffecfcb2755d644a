#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "onegin/parameters.hpp"

// What the M-steps of all families share.

namespace onegin {

/// A smaller total weight comes from `likelihood_floor`, not from data.
inline constexpr double least_weight = 1e-30;

/// A hyperparameter, read as one value for each element of an array. It may be given once for all
/// elements, once for each of the array's `rows`, or in full.
class Prior {
 public:
  /// `flat` stands in if it is not given. Only a `Domain::real` one may be negative.
  Prior(const Hyperparameters& priors, const std::string& name, std::size_t rows, std::size_t size,
        double flat, Domain domain = Domain::non_negative);

  double operator[](std::size_t index) const { return given() ? values_[index / repeat_] : flat_; }
  bool given() const { return !values_.empty(); }

 private:
  std::span<const double> values_;
  std::size_t repeat_ = 1;
  double flat_;
};

/// Which elements of a parameter keep their values; given in the same ways as a Prior.
class Frozen {
 public:
  Frozen(const Estimation& estimation, const Parameter& parameter);

  bool operator[](std::size_t index) const {
    return flags_ != nullptr && (*flags_)[index / repeat_];
  }

 private:
  const std::vector<bool>* flags_ = nullptr;
  std::size_t repeat_ = 1;
};

/// The least variance in one of `columns` columns; 0 if there is no floor.
double variance_floor(const Estimation& estimation, std::size_t column, std::size_t columns);

/// What applies to part `index` of composite emissions, which covers `width` of their columns
/// from `first`. A name such as "1.means" reaches part 1 alone, and a plain name all parts.
Estimation part_estimation(const Estimation& estimation, std::size_t index, std::size_t first,
                           std::size_t width, std::size_t columns);
Hyperparameters part_hyperparameters(const Hyperparameters& all, std::size_t index);

/// The M-step of a table whose rows are distributions, from counts of the same shape and the
/// Dirichlet prior of the parameter's name. Zeros stay zero. With `offsets`, the rows are of
/// unequal lengths, up to the table's last axis.
void estimate_distributions(std::span<const double> counts, const Estimation& estimation,
                            Parameter& table, std::span<const std::size_t> offsets = {});

double log_dirichlet_prior(const Parameter& table, const Estimation& estimation);

/// Under the gamma prior with the hyperparameters `events` and `exposure`.
double log_rate_prior(const Parameter& rates, const Estimation& estimation);

}  // namespace onegin
