#include "training/estimator.hpp"

#include <utility>

#include "training/uncertainty/variational.hpp"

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
    case Method::viterbi:
      return std::make_unique<ViterbiTraining>(specification, data, monitor);
    case Method::variational:
      return make_variational(specification, data, monitor);
    case Method::em:
    case Method::gibbs:  // Its chains begin around the best model that EM finds.
      break;
  }
  return std::make_unique<Estimator>(specification, data, monitor);
}

}  // namespace onegin::training
