#pragma once

#include <cstddef>
#include <span>

#include "base/scratch.hpp"
#include "onegin/tiles.hpp"

namespace onegin {

/// One state's equations.
struct Equations {
  const double* intercepts;
  const double* slopes;      ///< [column][input].
  const double* covariance;  ///< [column][column].
};

/// A block of rows as a regression sees them: modelled columns, and inputs that are first those
/// columns at lag 1, 2, ... and then the regressors. Borrows the rows.
class Design {
 public:
  Design(const Tiles& rows, std::size_t lags, std::size_t regressors);

  /// The modelled columns less `slopes` times the inputs. They stand until the next call.
  Tiles rests(const double* slopes) const;

  /// Adds the rows to a record of joint moments for each state. A row that misses an input or all
  /// the modelled columns is left out, and one that misses some adds what is expected of them.
  void accumulate(std::span<const Equations> states, const double* weights, const double* guesses,
                  double* records) const;

 private:
  std::size_t width() const { return modelled_.columns + inputs_.size(); }
  /// Copies the modelled columns and the inputs side by side.
  void pack(double* joint) const;
  /// Marks the rows that count, and zeroes the others. Returns whether one that counts has a gap.
  bool screen(double* joint, double* counted) const;
  void complete(const Equations& equations, const double* weights, double* joint,
                double* record) const;

  Tiles modelled_;
  Scratch<const double*> inputs_;
  Scratch<> rests_;
};

}  // namespace onegin
