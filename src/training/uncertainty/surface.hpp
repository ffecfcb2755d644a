#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "training/estimator.hpp"

namespace onegin::training {

/// One degree of freedom: a direction in the flat vector of ParameterSpace.
struct Axis {
  std::size_t index = 0;  ///< Of the value that it raises.
  Domain domain = Domain::real;
  /// The value that moves too, by `coupling` times as much: the largest of a distribution by -1,
  /// and the mirror image of a covariance by 1.
  std::size_t partner = 0;
  double coupling = 0;
  /// For the emissions of a single state: which, and a number that it shares with the same axis of
  /// the other states. One evaluation of the emissions serves all axes with that number.
  std::size_t state = max_states;
  std::size_t kind = 0;
  double step = 0;  ///< For finite differences.

  void move(std::span<double> values, double distance) const {
    values[index] += distance;
    values[partner] += coupling * distance;
  }
};

/// The log-likelihood as a function of the flat parameters, near those of a fitted model.
class Surface {
 public:
  /// Keeps a reference to `estimator`.
  Surface(const Estimator& estimator, const Hmm& model);

  const Estimator& estimator() const { return estimator_; }
  const Hmm& model() const { return model_; }
  const std::vector<double>& values() const { return values_; }
  /// The axes along which the estimate is a smooth maximum.
  std::span<const Axis> inner() const { return inner_; }
  /// The others: it lies at or near the end of its range, or a floor holds it.
  std::span<const Axis> boundary() const { return boundary_; }

  std::vector<double> moved(const Axis& axis, double distance) const;
  /// Throws Error if they are out of range. A stationary start follows the transitions.
  Hmm model_at(std::span<const double> values) const;
  /// Along the inner axes. By Fisher's identity it is that of the expected log-likelihood of the
  /// data with their states, so it takes one E-step. With a structure, silent states or lags it
  /// takes two likelihoods for each axis.
  std::vector<double> gradient(std::span<const double> values) const;

 private:
  struct Expected;
  using Height = std::function<double(std::span<const double>)>;

  std::vector<Axis> find_axes() const;
  /// These two find the step, and return whether the axis is an inner one.
  bool calibrate(Axis& axis, const Height& height) const;
  bool calibrate_chain(Axis& axis, const Expected& expected) const;
  double objective(std::span<const double> values) const;
  std::vector<double> direct_gradient(std::span<const double> values) const;
  double chain_slope(const Axis& axis, std::span<const double> values,
                     const Expected& expected) const;
  std::vector<double> emission_terms(std::span<const double> values,
                                     const Expected& expected) const;

  const Estimator& estimator_;
  Hmm model_;
  std::vector<double> values_;
  bool direct_;  ///< Whether slopes are differences of the log-likelihood itself.
  std::size_t chain_size_ = 0;
  std::vector<Axis> inner_;
  std::vector<Axis> boundary_;
};

}  // namespace onegin::training
