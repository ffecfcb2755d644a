#pragma once

#include <functional>
#include <span>
#include <vector>

#include "onegin/emissions.hpp"

namespace onegin {

/// The steps of Conjugate for a table whose rows are distributions. The hyperparameter has the
/// table's name, and is 0 where the table is.
class DirichletTable {
 public:
  /// With `offsets`, the rows are of unequal lengths.
  explicit DirichletTable(Parameter table, std::span<const std::size_t> offsets = {});

  Hyperparameters prior_around(double rows) const;
  Hyperparameters complete_prior(const Hyperparameters& given) const;
  Hyperparameters posterior(std::span<const double> counts, const Hyperparameters& prior) const;
  Parameter typical(const Hyperparameters& belief) const;
  /// Appends to `discounts` the log of what each row summed to before it was normalised.
  Parameter expected(const Hyperparameters& belief, std::vector<double>& discounts) const;
  double divergence(const Hyperparameters& belief, const Hyperparameters& prior) const;
  Parameter draw(const Hyperparameters& belief, Random& random) const;

  /// The table that `change` makes of the belief's concentrations, row by row.
  Parameter change_rows(const Hyperparameters& belief,
                        const std::function<void(std::span<double>)>& change) const;

  const std::string& name() const { return table_.name; }
  std::size_t size() const { return table_.values.size(); }

 private:
  std::vector<double> read(const Hyperparameters& belief) const;

  Parameter table_;
  std::vector<std::size_t> offsets_;
};

}  // namespace onegin
