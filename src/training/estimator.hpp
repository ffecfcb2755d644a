#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>

#include "onegin/pieces.hpp"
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
  /// Keeps references to all. With a corpus it trains on that, and `data` are only an excerpt.
  Estimator(const Specification& specification, const Sequences& data, Monitor& monitor,
            const Corpus* corpus = nullptr)
      : specification_(specification), data_(data), monitor_(monitor), corpus_(corpus) {}
  virtual ~Estimator() = default;

  const Specification& specification() const { return specification_; }
  const Sequences& data() const { return data_; }
  const Corpus* corpus() const { return corpus_; }
  Monitor& monitor() const { return monitor_; }
  Execution execution() const { return {specification_.options().threads}; }

  /// Of a corpus it is always without the labels.
  double log_likelihood(const Hmm& model, bool labelled = true) const;
  /// The E-step.
  virtual Estimate evaluate(const Hmm& model) const;
  /// One iteration.
  virtual Estimate step(const Estimate& estimate) const;
  /// Whether `step` is the M-step and then `evaluate`, and smooth enough to be extrapolated.
  virtual bool smooth() const { return true; }

 protected:
  virtual Statistics expect(const Hmm& model) const;
  /// The result of a pass over the data, by way of the checkpoint. `key` covers all else that it
  /// depends on.
  Statistics recall(const std::function<Hash()>& key,
                    const std::function<Statistics()>& pass) const;

 private:
  const Specification& specification_;
  const Sequences& data_;
  Monitor& monitor_;
  const Corpus* corpus_;
  mutable std::once_flag fingerprinted_;
  mutable std::uint64_t fingerprint_ = 0;
};

/// For the method that the options name.
std::unique_ptr<Estimator> make_estimator(const Specification& specification, const Sequences& data,
                                          Monitor& monitor, const Corpus* corpus = nullptr);

}  // namespace onegin::training
