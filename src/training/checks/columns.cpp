#include "training/checks/columns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

#include "base/fail.hpp"
#include "base/value_type.hpp"
#include "emissions/blank.hpp"
#include "emissions/support.hpp"

namespace onegin::training {
namespace {

constexpr std::size_t sample_size = 1024;

/// A column without a name goes by the one that summaries and tables without a header give it.
std::string column_name(const Schema& schema, std::size_t column) {
  const bool named = column < schema.columns.size() && !schema.columns[column].name.empty();
  return fmt::format("column \"{}\"",
                     named ? schema.columns[column].name : fmt::format("column{}", column + 1));
}

void find_extremes(const Sequences& data, std::vector<ColumnProfile>& profiles) {
  with_typed(data.values(), data.type(), [&](const auto* values) {
    for (std::size_t row = 0; row < data.rows(); ++row) {
      for (ColumnProfile& profile : profiles) {
        const auto value = static_cast<double>(*values++);
        if (!std::isfinite(value)) continue;
        if (value < profile.least.value) profile.least = {row, value};
        if (value > profile.most.value) profile.most = {row, value};
      }
    }
  });
}

std::vector<double> sorted_sample(const Sequences& data, std::size_t column) {
  const std::size_t count = std::min(data.rows(), sample_size);
  const std::size_t stride = data.rows() / count;
  std::vector<double> sample;
  for (std::size_t index = 0; index < count; ++index) {
    // An irrational offset keeps the sample out of step with periodic data.
    const double offset = std::fmod(static_cast<double>(index) * std::numbers::phi, 1);
    const auto within = static_cast<std::size_t>(offset * static_cast<double>(stride));
    const double value = data.value(index * data.rows() / count + within, column);
    if (std::isfinite(value)) sample.push_back(value);
  }
  std::sort(sample.begin(), sample.end());
  return sample;
}

/// The spacing of sorted, distinct values where they are densest, which is below the standard
/// deviation of any real cluster. It is bounded by their quartiles: from above for coarsely rounded
/// data, and from below so that a covariance at its floor can still be factorised.
double resolution_of(const std::vector<double>& distinct) {
  if (distinct.size() == 1) return std::max(1e-3, 1e-9 * std::abs(distinct.front()));
  const std::size_t last = distinct.size() - 1;
  const std::size_t run = std::min<std::size_t>(8, last);
  double spacing = infinity;
  for (std::size_t index = run; index <= last; ++index) {
    const double width = distinct[index] - distinct[index - run];
    spacing = std::min(spacing, width / static_cast<double>(run));
  }
  const double spread = distinct[std::max(3 * last / 4, last / 4 + 1)] - distinct[last / 4];
  return std::clamp(spacing, 1e-6 * spread, 1e-3 * spread);
}

void measure(std::vector<double> sample, ColumnProfile& profile) {
  if (profile.least.value > profile.most.value) return;
  const std::size_t trimmed = sample.size() / 100 + 1;
  sample.insert(sample.begin(), profile.least.value);
  sample.push_back(profile.most.value);
  const std::size_t outer = sample.size() < 12 ? 0 : trimmed + 1;
  profile.low = sample[outer];
  profile.high = sample[sample.size() - 1 - outer];
  sample.erase(std::unique(sample.begin(), sample.end()), sample.end());
  profile.distinct = sample.size();
  profile.whole = std::all_of(sample.begin(), sample.end(),
                              [](double value) { return count_support.holds(value); });
  profile.resolution = resolution_of(sample);
}

/// Variances and their floors are squares, which must neither overflow nor vanish.
void check_scale(const ColumnProfile& profile, std::size_t column) {
  constexpr double limit = 1e150;
  const bool gaussian = profile.family == "gaussian";
  if (profile.distinct == 0 || (!gaussian && profile.resolution <= limit)) return;
  for (const Cell& cell : {profile.least, profile.most}) {
    if (std::abs(cell.value) <= limit) continue;
    throw DataError(
        cell.row, column,
        fmt::format("{} is too large to square; mend it or rescale the column", cell.value));
  }
  if (profile.resolution < 1 / limit) {
    fail("{}: the differences between values are too small to square; rescale it", profile.name);
  }
}

}  // namespace

std::vector<ColumnProfile> profile_columns(const Sequences& data, const FitOptions& options) {
  const bool named_by_init = options.init && options.schema.columns.empty();
  std::vector<ColumnProfile> profiles(data.columns());
  find_extremes(data, profiles);
  for (std::size_t column = 0; column < profiles.size(); ++column) {
    profiles[column].name =
        column_name(named_by_init ? options.init->schema() : options.schema, column);
    if (!options.init) {
      profiles[column].family = family_asked_for(options.emissions, options.schema, column,
                                                 data.columns() - options.structure.covariates);
    }
    measure(sorted_sample(data, column), profiles[column]);
    check_scale(profiles[column], column);
  }
  const auto empty = [](const ColumnProfile& profile) { return profile.distinct == 0; };
  if (!options.init && std::all_of(profiles.begin(), profiles.end(), empty)) {
    fail("there are no data to fit: no value is a finite number");
  }
  return profiles;
}

std::size_t count_distinct(const Sequences& data, std::size_t column, std::size_t enough) {
  std::set<double> seen;
  for (std::size_t row = 0; row < data.rows() && seen.size() < enough; ++row) {
    if (const double value = data.value(row, column); !std::isnan(value)) seen.insert(value);
  }
  return seen.size();
}

std::vector<std::size_t> coarse_columns(const Sequences& data, const FitOptions& options,
                                        std::span<const ColumnProfile> columns) {
  constexpr std::size_t few = 10;
  const std::size_t given = options.emissions.regressors + options.structure.covariates;
  std::vector<std::size_t> coarse;
  for (std::size_t column = 0; column + given < columns.size(); ++column) {
    if (columns[column].family != "gaussian" || columns[column].distinct < 2) continue;
    const std::size_t distinct = count_distinct(data, column, few + 1);
    if (distinct <= few && 2 * distinct <= data.rows()) coarse.push_back(column);
  }
  return coarse;
}

}  // namespace onegin::training
