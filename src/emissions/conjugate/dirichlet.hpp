#pragma once

#include <span>
#include <vector>

#include "onegin/emissions.hpp"

namespace onegin {

/// The steps of Conjugate for a table whose rows are distributions. The hyperparameter has the
/// table's name, and is 0 where the table is.
class DirichletTable {
 public:
  explicit DirichletTable(Parameter table);

  Hyperparameters prior_around(double rows) const;
  Hyperparameters complete_prior(const Hyperparameters& given) const;
  Hyperparameters posterior(std::span<const double> counts, const Hyperparameters& prior) const;
  Parameter typical(const Hyperparameters& belief) const;
  /// Appends to `discounts` the log of what each row summed to before it was normalised.
  Parameter expected(const Hyperparameters& belief, std::vector<double>& discounts) const;
  double divergence(const Hyperparameters& belief, const Hyperparameters& prior) const;
  Parameter draw(const Hyperparameters& belief, Random& random) const;

  std::size_t size() const { return table_.values.size(); }

 private:
  std::vector<double> read(const Hyperparameters& belief) const;

  template <class Change>
  Parameter change_rows(const Hyperparameters& belief, Change change) const;

  Parameter table_;
};

}  // namespace onegin
