#pragma once

#include <memory>

#include "onegin/hmm.hpp"
#include "training/monitor.hpp"
#include "training/specification.hpp"

namespace onegin::training {

/// A model, and what one pass over the data says of it.
struct Estimate {
  Hmm model;
  Statistics statistics;
  double objective = 0;    ///< What the method raises.
  Hyperparameters belief;  ///< The posterior, under variational Bayes.
};

/// One training method on one set of data. This class is expectation-maximisation, and the other
/// methods override what they do differently. It is called from several threads at once.
class Estimator {
 public:
  /// Keeps references to all three.
  Estimator(const Specification& specification, const Sequences& data, Monitor& monitor)
      : specification_(specification), data_(data), monitor_(monitor) {}
  virtual ~Estimator() = default;

  const Specification& specification() const { return specification_; }
  const Sequences& data() const { return data_; }
  Monitor& monitor() const { return monitor_; }
  Execution execution() const { return {specification_.options().threads}; }

  /// The E-step.
  virtual Estimate evaluate(const Hmm& model) const;
  /// One iteration.
  virtual Estimate step(const Estimate& estimate) const;
  /// Whether `step` is the M-step and then `evaluate`, and smooth enough to be extrapolated.
  virtual bool smooth() const { return true; }

 protected:
  virtual Statistics expect(const Hmm& model) const;

 private:
  const Specification& specification_;
  const Sequences& data_;
  Monitor& monitor_;
};

/// For the method that the options name.
std::unique_ptr<Estimator> make_estimator(const Specification& specification, const Sequences& data,
                                          Monitor& monitor);

}  // namespace onegin::training
