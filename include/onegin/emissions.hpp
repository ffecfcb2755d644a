#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "onegin/parameters.hpp"
#include "onegin/statistics.hpp"
#include "onegin/tiles.hpp"

namespace onegin {

class Emissions;
class Random;
using EmissionsPtr = std::shared_ptr<const Emissions>;

struct Moments {
  double mean = 0;
  double variance = 0;
};

/// What each state emits. Derive from it to add a family; "onegin/families.hpp" has those built in.
///
/// Objects are immutable and are called from several threads at once. Every array of per-state
/// values is laid out [tile][state][lane] and aligned to 64 bytes.
class Emissions {
 public:
  virtual ~Emissions() = default;

  virtual std::size_t states() const = 0;
  virtual std::size_t columns() const = 0;
  /// How many earlier rows a row depends on (docs/regression.md).
  virtual std::size_t lags() const { return 0; }
  /// How many of the columns, the last ones, are conditioned on and not emitted.
  virtual std::size_t regressors() const { return 0; }
  virtual Description describe() const = 0;

  /// Why `value` cannot stand in `column` ("-3 is not a count"), or nothing if it can. It is never
  /// asked about NaN. By default only infinities are refused.
  virtual std::string objection(std::size_t column, double value) const;

  /// Writes each row's log-likelihood under each state, with missing cells marginalised.
  /// Returns false if there is an objection to a finite value; the caller then looks for it.
  virtual bool log_likelihoods(const Tiles& rows, double* out) const = 0;

  /// The same as likelihoods, divided by the row's largest, whose log goes to `offsets`
  /// ([tile][lane]). A value that is not zero is at least `likelihood_floor`. Override it where
  /// there is a cheaper way than exponentiating `log_likelihoods`.
  virtual bool likelihoods(const Tiles& rows, double* out, double* offsets) const;

  virtual std::vector<Section> statistics_layout() const = 0;

  /// Adds the rows, weighted per state, to `statistics`, which starts as zeros.
  virtual void accumulate(const Tiles& rows, const double* weights,
                          std::span<double> statistics) const = 0;

  /// The M-step. A state without weight keeps its parameters.
  virtual EmissionsPtr reestimate(std::span<const double> statistics,
                                  const Estimation& estimation) const = 0;

  /// The log density, up to a constant, of the parameters under the priors in `estimation`.
  virtual double log_prior(const Estimation& estimation) const;

  virtual void sample(std::size_t state, Random& random, std::span<double> row) const = 0;
  /// The same for a row that already holds its regressors, and has `lags()` rows before it, each
  /// `stride` values further back and NaN where there is none.
  virtual void sample_after(std::size_t state, Random& random, std::span<double> row,
                            std::size_t /*stride*/) const {
    sample(state, random, row);
  }

  /// The probability that `state` emits at most `value` in `column`. Throws Error by default.
  virtual double cdf(std::size_t state, std::size_t column, double value) const;

  /// Of what `state` emits in `column`; a symbol counts as its index. Throws Error by default.
  /// Lags and regressors count as having typical values.
  virtual Moments moments(std::size_t state, std::size_t column) const;
};

}  // namespace onegin
