#include "training/checks/warnings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string_view>
#include <utility>

#include "training/checks/collapse.hpp"
#include "training/uncertainty/uncertainty.hpp"

namespace onegin::training {
namespace {

using Warnings = std::vector<std::string>;

/// How many times the width of the bulk of a column a value lies beyond it to be an outlier.
constexpr double outlier_distance = 1.5;
constexpr std::size_t most_named = 5;

std::string place_of(const FitOptions& options, std::size_t row) {
  return options.place ? options.place(row) : fmt::format("row {}", row);
}

std::string names_of(std::span<const ColumnProfile> columns, std::span<const std::size_t> chosen) {
  std::string names;
  for (const std::size_t column : chosen.first(std::min(chosen.size(), most_named))) {
    names += (names.empty() ? "" : ", ") + columns[column].name;
  }
  if (chosen.size() > most_named) names += fmt::format(" and {} more", chosen.size() - most_named);
  return names;
}

void warn_of_idle_columns(std::span<const ColumnProfile> columns, Warnings& warnings) {
  std::vector<std::size_t> constant;
  std::vector<std::size_t> empty;
  for (std::size_t column = 0; column < columns.size(); ++column) {
    if (columns[column].constant()) constant.push_back(column);
    if (columns[column].distinct == 0) empty.push_back(column);
  }
  if (!constant.empty()) {
    warnings.push_back(fmt::format("{}: the value is constant, so it says nothing about the states",
                                   names_of(columns, constant)));
  }
  if (!empty.empty()) {
    warnings.push_back(fmt::format("{}: every value is missing, so nothing is learnt about it",
                                   names_of(columns, empty)));
  }
}

void warn_of_families(std::span<const ColumnProfile> columns, Warnings& warnings) {
  std::vector<std::size_t> guessed;
  std::vector<std::size_t> degrees;
  for (std::size_t index = 0; index < columns.size(); ++index) {
    const ColumnProfile& column = columns[index];
    if (column.family == "binomial" && column.distinct > 0) guessed.push_back(index);
    if (column.family == "von-mises" && column.high - column.low > 4 * std::numbers::pi) {
      degrees.push_back(index);
    }
  }
  if (!guessed.empty()) {
    std::string counts;
    for (const std::size_t index : std::span(guessed).first(std::min(guessed.size(), most_named))) {
      counts +=
          fmt::format("{}{}", counts.empty() ? "" : ", ", std::max(columns[index].most.value, 1.0));
    }
    warnings.push_back(fmt::format(
        "{}: the largest count ({}) is taken for the number of trials; to give that, use the "
        "family binomial:N",
        names_of(columns, guessed), counts));
  }
  if (!degrees.empty()) {
    warnings.push_back(fmt::format(
        "{}: the angles span more than two turns; von-mises takes radians, so convert any degrees",
        names_of(columns, degrees)));
  }
}

/// Returns the rows that it names.
std::vector<std::size_t> warn_of_outliers(const FitOptions& options,
                                          std::span<const ColumnProfile> columns,
                                          Warnings& warnings) {
  std::vector<std::size_t> rows;
  for (const ColumnProfile& column : columns) {
    const double reach = outlier_distance * (column.high - column.low);
    if (column.family != "gaussian" || reach == 0) continue;
    for (const Cell& cell : {column.least, column.most}) {
      if (cell.value >= column.low - reach && cell.value <= column.high + reach) continue;
      if (rows.size() == most_named) return rows;
      rows.push_back(cell.row);
      warnings.push_back(fmt::format(
          "{}, {}: {} is an outlier, far from most values ({:.4g} to {:.4g}), and can distort the "
          "fit or take a whole state; mend it, or use the family student-t",
          place_of(options, cell.row), column.name, cell.value, column.low, column.high));
    }
  }
  return rows;
}

/// What a row weighs on average.
double row_weight(const Estimator& estimator) {
  if (estimator.corpus() != nullptr) return 1;
  return estimator.specification().rows() / static_cast<double>(estimator.data().rows());
}

void warn_of_empty_states(const Estimate& estimate, const Estimator& estimator,
                          Warnings& warnings) {
  const std::vector<double> rows = occupancies(estimate);
  const auto empty = std::count_if(rows.begin(), rows.end(),
                                   [&](double held) { return held < row_weight(estimator) / 2; });
  if (empty == 0) return;
  warnings.push_back(fmt::format("the data do not need {} of the {} states, which are left empty",
                                 empty, rows.size()));
}

void warn_of_idle_states(const Estimate& estimate, const Estimator& estimator,
                         std::span<const std::size_t> order, std::span<const std::size_t> outliers,
                         Warnings& warnings) {
  const Sequences& data = estimator.data();
  const std::vector<double> rows = occupancies(estimate);
  Path path;
  for (std::size_t state = 0; state < order.size(); ++state) {
    if (rows[order[state]] > 1.5 * row_weight(estimator)) continue;
    if (path.states.empty()) path = estimate.model.viterbi(data, estimator.execution());
    const std::size_t row =
        std::find(path.states.begin(), path.states.end(), order[state]) - path.states.begin();
    if (row == data.rows()) {
      warnings.push_back(
          fmt::format("state {} explains no rows, so the data do not determine its parameters; try "
                      "fewer states",
                      state));
    } else if (data.labels().empty() &&
               std::find(outliers.begin(), outliers.end(), row) == outliers.end()) {
      warnings.push_back(fmt::format(
          "state {} explains only {}; if that is an outlier, mend it or use a family with heavier "
          "tails such as student-t, and otherwise try fewer states",
          state, place_of(estimator.specification().options(), row)));
    }
  }
}

/// `message` ends with "try".
void warn_of_repeats(std::span<const ColumnProfile> columns, std::vector<std::size_t> chosen,
                     std::string_view message, Warnings& warnings) {
  std::erase_if(chosen, [&](std::size_t column) { return columns[column].constant(); });
  if (chosen.empty()) return;
  const bool whole = std::all_of(chosen.begin(), chosen.end(),
                                 [&](std::size_t column) { return columns[column].whole; });
  warnings.push_back(
      fmt::format("{}: {} {}", names_of(columns, chosen), message,
                  whole ? "the family poisson or categorical"
                        : "a family that expects them, such as categorical, or gamma for zeros"));
}

void warn_of_collapse(const Outcome& outcome, const Estimator& estimator,
                      std::span<const ColumnProfile> columns, Warnings& warnings) {
  if (!is_bayesian(estimator.specification().options().method)) {
    warn_of_repeats(columns, CollapseTest(estimator).floored_columns(outcome.run.estimate()),
                    "a state has collapsed to the variance floor, which inflates the likelihood; "
                    "a column duplicates others, or rows repeat one value; for repeats, try",
                    warnings);
  }
  warn_of_repeats(columns, outcome.tempting_columns,
                  "many rows repeat one value, and a fit in which a state collapses onto it was "
                  "set aside; give variance floors to allow that, or for the repeats try",
                  warnings);
}

}  // namespace

Warnings warnings_about(const Outcome& outcome, const Estimator& estimator,
                        std::span<const ColumnProfile> columns,
                        std::span<const std::size_t> order) {
  const FitOptions& options = estimator.specification().options();
  Warnings warnings;
  if (options.textbook) return warnings;
  warn_of_idle_columns(columns, warnings);
  warn_of_families(columns, warnings);
  const std::vector<std::size_t> outliers = warn_of_outliers(options, columns, warnings);
  const bool one_number = columns.size() == 1 && !columns[0].symbolic();
  const std::size_t distinct =
      one_number ? count_distinct(estimator.data(), 0, order.size()) : order.size();
  if (distinct < order.size()) {
    warnings.push_back(fmt::format(
        "{} has fewer distinct values ({}) than there are states ({}); try fewer states",
        columns[0].name, distinct, order.size()));
  } else if (options.method == Method::variational) {
    warn_of_empty_states(outcome.run.estimate(), estimator, warnings);
  } else if (order.size() > 1) {
    warn_of_idle_states(outcome.run.estimate(), estimator, order, outliers, warnings);
  }
  warn_of_collapse(outcome, estimator, columns, warnings);
  if (!outcome.run.estimate().model.exact()) warnings.emplace_back(inexact_warning);
  if (outcome.twins && options.method != Method::gibbs) {
    warnings.emplace_back(
        "some states are copies of another, since no sound fit uses them all; try fewer states");
  }
  if (!outcome.run.converged(options.tolerance)) {
    warnings.push_back(fmt::format("the fit has not converged in {} iterations; allow more",
                                   outcome.run.iterations()));
  }
  return warnings;
}

void warn_of_coarse_columns(Fit& fit, std::span<const ColumnProfile> columns,
                            std::vector<std::size_t> coarse) {
  warn_of_repeats(columns, std::move(coarse),
                  "a few values repeat, and gaussian states only collapse onto them; to find "
                  "more than one state, try",
                  fit.warnings);
}

void warn_of_posterior_collapse(Fit& fit, const Estimator& estimator,
                                std::span<const ColumnProfile> columns) {
  const FitOptions& options = estimator.specification().options();
  if (options.textbook || !is_bayesian(options.method)) return;
  // The prior holds such a state well above the floor, but EM takes it there in a few steps.
  constexpr int steps = 5;
  constexpr std::size_t stray_rows = 8;  // On which surplus states settle in any data.
  const Estimator em(estimator.specification(), estimator.data(), estimator.monitor());
  const CollapseTest test(em);
  if (!test.active()) return;
  Estimate estimate = em.evaluate(fit.model);
  for (int step = 0; step < steps; ++step) estimate = em.step(estimate);
  warn_of_repeats(
      columns, test.floored_columns(estimate, stray_rows),
      "a state has collapsed as far as the prior lets it, which inflates the "
      "likelihood; a column duplicates others, or rows repeat one value; for repeats, try",
      fit.warnings);
}

}  // namespace onegin::training
