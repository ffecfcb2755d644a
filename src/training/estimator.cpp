#include "training/estimator.hpp"

#include <utility>

#include "base/fail.hpp"

namespace onegin::training {
namespace {

/// Trains on the best path alone, and so raises the probability of that path with the data.
class ViterbiTraining : public Estimator {
 public:
  using Estimator::Estimator;

  bool smooth() const override { return false; }

 protected:
  Statistics expect(const Hmm& model) const override {
    const Path path = model.viterbi(data(), execution());
    return model.statistics(data().with_labels(path.states), execution());
  }
};

}  // namespace

Estimate Estimator::evaluate(const Hmm& model) const {
  Statistics statistics = expect(model);
  monitor_.count(statistics.log_likelihood);
  const double objective = statistics.log_likelihood + specification_.log_prior(model);
  return {model, std::move(statistics), objective};
}

Estimate Estimator::step(const Estimate& estimate) const {
  return evaluate(specification_.maximise(estimate.model, estimate.statistics));
}

Statistics Estimator::expect(const Hmm& model) const {
  return model.statistics(data_, execution());
}

std::unique_ptr<Estimator> make_estimator(const Specification& specification, const Sequences& data,
                                          Monitor& monitor) {
  switch (specification.options().method) {
    case Method::em:
      return std::make_unique<Estimator>(specification, data, monitor);
    case Method::viterbi:
      return std::make_unique<ViterbiTraining>(specification, data, monitor);
    case Method::variational:
    case Method::gibbs:
      break;
  }
  fail("variational Bayes and Gibbs sampling are not available; use the method em or viterbi");
}

}  // namespace onegin::training
