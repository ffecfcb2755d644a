#include "training/search/twins.hpp"

#include <numeric>
#include <utility>

#include "training/canonical.hpp"
#include "training/search/race.hpp"

namespace onegin::training {

Outcome or_with_twins(Outcome outcome, const Estimator& estimator,
                      std::span<const ColumnProfile> columns) {
  const FitOptions& options = estimator.specification().options();
  const std::size_t states = estimator.specification().reference().states();
  // Each state fewer costs another search, which only small models can afford.
  constexpr std::size_t most_states = 12;
  if (states <= 2 || states > most_states) return outcome;
  if (!outcome.collapsed && outcome.tempting_columns.empty()) return outcome;

  const Specification smaller(estimator.data(), options, states - 1, columns);
  const auto with_fewer =
      make_estimator(smaller, estimator.data(), estimator.monitor(), estimator.corpus());
  const Outcome fewer = or_with_twins(train(*with_fewer, columns), *with_fewer, columns);
  if (fewer.collapsed) return outcome;

  // EM treats the twins alike, so they stay twins.
  std::vector<std::size_t> order(states);
  std::iota(order.begin(), order.end(), 0);
  order.back() = argmax(occupancies(fewer.run.estimate()));
  Run run(estimator, reordered(fewer.run.estimate().model, order), options.max_iterations);
  run.advance(options.max_iterations, options.tolerance);
  const CollapseTest test(estimator);
  const Standing standing = test.judge(run.estimate());
  if (standing.collapsed || !standing.beats(test.judge(outcome.run.estimate()), same_optimum)) {
    return outcome;
  }
  return {.run = std::move(run),
          .starts = fewer.starts,
          .agreeing_starts = fewer.agreeing_starts,
          .tempting_columns = outcome.collapsed ? test.floored_columns(outcome.run.estimate())
                                                : outcome.tempting_columns,
          .twins = true};
}

}  // namespace onegin::training
