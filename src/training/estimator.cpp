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

Statistics Estimator::recall(const std::function<Hash()>& key,
                             const std::function<Statistics()>& pass) const {
  if (!specification_.space().covers_emissions()) return pass();
  const auto full_key = [&] {
    std::call_once(fingerprinted_, [this] {
      fingerprint_ = corpus_ != nullptr ? corpus_->fingerprint() : fingerprint(data_);
    });
    return key().mix(fingerprint_).mix(static_cast<std::uint64_t>(specification_.options().method));
  };
  return monitor_.checkpoint().recall(full_key, pass);
}

double Estimator::log_likelihood(const Hmm& model, bool labelled) const {
  const auto pass = [&]() -> Statistics {
    if (corpus_ != nullptr) return {corpus_->log_likelihood(model, execution())};
    return {model.log_likelihood(labelled ? data_ : data_.with_labels({}), execution())};
  };
  return recall([&] { return hash_of(model).mix(labelled ? 1 : 2); }, pass).log_likelihood;
}

Estimate Estimator::evaluate(const Hmm& model) const {
  Statistics statistics = recall([&] { return hash_of(model); }, [&] { return expect(model); });
  monitor_.count(statistics.log_likelihood);
  const double objective = statistics.log_likelihood + specification_.log_prior(model);
  return {model, std::move(statistics), objective};
}

Estimate Estimator::step(const Estimate& estimate) const {
  return evaluate(specification_.maximise(estimate.model, estimate.statistics));
}

Statistics Estimator::expect(const Hmm& model) const {
  if (corpus_ != nullptr) return corpus_->statistics(model, execution());
  return model.statistics(data_, execution());
}

std::unique_ptr<Estimator> make_estimator(const Specification& specification, const Sequences& data,
                                          Monitor& monitor, const Corpus* corpus) {
  switch (specification.options().method) {
    case Method::viterbi:
      return std::make_unique<ViterbiTraining>(specification, data, monitor);
    case Method::variational:
      return make_variational(specification, data, monitor);
    case Method::em:
    case Method::gibbs:  // Its chains begin around the best model that EM finds.
      break;
  }
  return std::make_unique<Estimator>(specification, data, monitor, corpus);
}

}  // namespace onegin::training
