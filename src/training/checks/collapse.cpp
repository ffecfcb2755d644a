#include "training/checks/collapse.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

#include "base/numbers.hpp"
#include "training/structure/structure_shape.hpp"

namespace onegin::training {
namespace {

/// More than a state can gain by closing in on a row, unless the row is a gross outlier.
constexpr double handicap_per_cell = 20;
/// A few rows that lie close by chance can make a narrow state too.
constexpr double handicap_per_small_state = 10;
constexpr double least_spare_rows = 2.5;

EmissionsPtr refit(const Estimate& estimate, Estimation estimation, double factor,
                   std::size_t first, std::size_t end) {
  for (std::size_t column = first; column < end; ++column) {
    double& floor = estimation.variance_floors[column];
    floor = std::min(floor * factor, std::numeric_limits<double>::max() / 4);
  }
  if (estimate.model.structure())
    return estimate.model.reestimate(estimate.statistics, estimation).emissions();
  return estimate.model.emissions()->reestimate(estimate.statistics.emissions, estimation);
}

}  // namespace

std::vector<double> occupancies(const Estimate& estimate) {
  if (has_chains(estimate.model)) return {};
  const Expansion& chain = estimate.model.expansion();
  const std::span<const std::size_t> offsets = chain.transitions.offsets();
  const std::span<const double> moves = estimate.statistics.transitions;
  std::vector<double> rows(estimate.model.states());
  for (std::size_t state = 0; state < chain.start.size(); ++state) {
    rows[chain.reported_as(state)] +=
        estimate.statistics.end[state] +
        sum(moves.subspan(offsets[state], offsets[state + 1] - offsets[state]));
  }
  return rows;
}

CollapseTest::CollapseTest(const Estimator& estimator) : estimator_(estimator) {
  const Specification& specification = estimator.specification();
  const FitOptions& options = specification.options();
  if (specification.estimation().variance_floors == options.estimation.variance_floors) return;
  active_ = specification.space().covers_emissions();
  if (options.init) return;
  const Estimate alike = estimator.evaluate(specification.reference());
  const std::size_t columns = estimator.data().columns();
  constexpr double above_any_variance = 1e14;
  active_ = refit(alike, specification.estimation(), above_any_variance, 0, columns)->describe() !=
            refit(alike, specification.estimation(), 1, 0, columns)->describe();
  unavoidable_ = floored_cells(alike, 0, columns);
}

/// A row whose state rests on the floor in one direction loses log 2 when the floor is quadrupled.
double CollapseTest::floored_cells(const Estimate& estimate, std::size_t first,
                                   std::size_t end) const {
  if (!active_) return 0;
  const Estimation& estimation = estimator_.specification().estimation();
  const EmissionsPtr floored = refit(estimate, estimation, 1, first, end);
  const EmissionsPtr raised = refit(estimate, estimation, 4, first, end);
  if (floored->describe() == raised->describe()) return 0;
  const Hmm& model = estimate.model;
  const auto log_likelihood = [&](const EmissionsPtr& emissions) {
    return estimator_.log_likelihood(model.with(emissions));
  };
  return (log_likelihood(floored) - log_likelihood(raised)) / std::numbers::ln2;
}

Standing CollapseTest::judge(const Estimate& estimate) const {
  if (!active_) return {.merit = estimate.objective};
  const std::size_t columns = estimator_.data().columns();
  const double cells =
      std::max(0.0, std::round(floored_cells(estimate, 0, columns) - unavoidable_));
  if (cells > static_cast<double>(columns)) return {.collapsed = true, .merit = estimate.objective};
  // The variational bound charges for small states itself, and empty ones are its purpose.
  if (!estimate.belief.empty()) return {.merit = estimate.objective};
  double handicap = handicap_per_cell * cells;
  for (const double rows : occupancies(estimate)) {
    const bool small = rows < static_cast<double>(columns) + least_spare_rows;
    handicap += small ? handicap_per_small_state : 0;
  }
  return {.merit = estimate.objective - handicap};
}

std::vector<std::size_t> CollapseTest::floored_columns(const Estimate& estimate,
                                                       std::size_t rows) const {
  constexpr double some = 0.1;
  std::vector<std::size_t> columns;
  const std::size_t all = estimator_.data().columns();
  if (std::round(floored_cells(estimate, 0, all)) <= static_cast<double>(rows * all))
    return columns;
  std::vector<std::pair<std::size_t, std::size_t>> ranges{{0, all}};
  while (!ranges.empty()) {
    const auto [first, end] = ranges.back();
    ranges.pop_back();
    if (floored_cells(estimate, first, end) < some) continue;
    if (end - first == 1) {
      columns.push_back(first);
    } else {
      ranges.emplace_back((first + end) / 2, end);
      ranges.emplace_back(first, (first + end) / 2);
    }
  }
  return columns;
}

}  // namespace onegin::training
