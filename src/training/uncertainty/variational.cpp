#include "training/uncertainty/variational.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "training/canonical.hpp"
#include "training/checks/collapse.hpp"
#include "training/search/starts.hpp"
#include "training/uncertainty/beliefs.hpp"

namespace onegin::training {
namespace {

constexpr double empty_rows = 1e-3;
constexpr std::size_t trial_iterations = 30;
constexpr double trial_tolerance = 0.01;

class Variational final : public Estimator {
 public:
  Variational(const Specification& specification, const Sequences& data, Monitor& monitor)
      : Estimator(specification, data, monitor), beliefs_(specification) {}

  Estimate evaluate(const Hmm& model) const override {
    const Hyperparameters& given = specification().options().uncertainty.posterior;
    return bound(given.empty() ? beliefs_.posterior(expect(model)) : beliefs_.read(given));
  }

  Estimate step(const Estimate& estimate) const override {
    return bound(beliefs_.posterior(estimate.statistics));
  }

  bool smooth() const override { return false; }

 private:
  Estimate bound(Hyperparameters belief) const {
    const auto key = [&] {
      Hash hash = hash_of(specification().reference());
      for (const auto& [name, values] : belief) hash.add(name).add(values);
      return hash;
    };
    Statistics statistics =
        recall(key, [&] { return beliefs_.expect(belief, data(), execution().threads); });
    const double objective = statistics.log_likelihood -= beliefs_.divergence(belief);
    monitor().count(objective);
    return {beliefs_.typical(belief), std::move(statistics), objective, std::move(belief)};
  }

  Beliefs beliefs_;
};

/// The typical model leaves a way into its empty states, by which a fresh run would fill them.
Hmm without_empty_states(const Estimate& estimate) {
  const std::vector<double> rows = occupancies(estimate);
  Hmm model = estimate.model;
  for (std::size_t state = 0; state < rows.size(); ++state) {
    if (rows[state] < empty_rows) model = without_state(model, state);
  }
  return model;
}

/// Tries each state once, the smallest first. Returns whether any was emptied.
bool empty_some(Run& run, const Estimator& estimator) {
  const CollapseTest test(estimator);
  const std::vector<double> rows = occupancies(run.estimate());
  std::vector<std::size_t> states(rows.size());
  std::iota(states.begin(), states.end(), 0);
  std::stable_sort(states.begin(), states.end(),
                   [&](std::size_t left, std::size_t right) { return rows[left] < rows[right]; });
  bool emptied = false;
  for (const std::size_t state : states) {
    if (rows[state] < empty_rows) continue;
    Run trial(estimator, without_state(without_empty_states(run.estimate()), state), 0);
    trial.advance(trial_iterations, trial_tolerance);
    if (!test.judge(trial.estimate()).beats(test.judge(run.estimate()), trial_tolerance)) continue;
    run = std::move(trial);
    emptied = true;
  }
  return emptied;
}

}  // namespace

std::unique_ptr<Estimator> make_variational(const Specification& specification,
                                            const Sequences& data, Monitor& monitor) {
  return std::make_unique<Variational>(specification, data, monitor);
}

Run empty_surplus_states(Run run, const Estimator& estimator, std::size_t fixed) {
  const FitOptions& options = estimator.specification().options();
  while (empty_some(run, estimator)) run.advance(options.max_iterations, trial_tolerance);

  // A belief cannot be reordered without knowing its family, so the last climb begins in order.
  const std::vector<double> rows = occupancies(run.estimate());
  std::vector<std::size_t> order = canonical_order(*run.estimate().model.emissions(), fixed);
  std::stable_partition(order.begin() + static_cast<std::ptrdiff_t>(std::min(fixed, order.size())),
                        order.end(), [&](std::size_t state) { return rows[state] >= empty_rows; });
  Run last(estimator, reordered(without_empty_states(run.estimate()), order), 0);
  last.advance(options.max_iterations, options.tolerance);
  return last;
}

}  // namespace onegin::training
