#include "emissions/blank.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "base/value_type.hpp"
#include "emissions/conditional/blank.hpp"
#include "emissions/registry.hpp"
#include "onegin/transitions.hpp"

namespace onegin {
namespace {

/// Calls `visit(row, column, value)` on each value that is not missing, in the order of the rows.
template <class Visit>
void for_each_value(const Sequences& data, Visit visit) {
  with_typed(data.values(), data.type(), [&](const auto* values) {
    for (std::size_t row = 0; row < data.rows(); ++row) {
      for (std::size_t column = 0; column < data.columns(); ++column) {
        const auto value = static_cast<double>(*values++);
        if (!std::isnan(value)) visit(row, column, value);
      }
    }
  });
}

/// Sums about the first value, which keeps the digits of data far from zero.
class ColumnSums {
 public:
  void add(double value) {
    if (count_++ == 0) origin_ = least_ = most_ = value;
    total_ += value - origin_;
    squares_ += (value - origin_) * (value - origin_);
    least_ = std::min(least_, value);
    most_ = std::max(most_, value);
    zeros_ += value == 0 ? 1 : 0;
  }

  ColumnSummary summary() const {
    const auto count = static_cast<double>(std::max<std::size_t>(count_, 1));
    const double shift = total_ / count;
    const double variance = squares_ / count - shift * shift;
    return {origin_ + shift, std::isnormal(variance) && variance > 0 ? variance : 1, least_, most_,
            static_cast<double>(zeros_) / count};
  }

 private:
  std::size_t count_ = 0;
  std::size_t zeros_ = 0;
  double origin_ = 0;
  double total_ = 0;
  double squares_ = 0;
  double least_ = 0;
  double most_ = 0;
};

std::size_t symbol_count(const Schema& schema, std::size_t column) {
  return column < schema.columns.size() ? schema.columns[column].symbols.size() : 0;
}

/// A family, with the trials of a name such as "binomial:10".
struct ColumnFamily {
  const Family* family;
  Support support;
  std::uint32_t trials = 0;
};

ColumnFamily column_family(std::string_view name) {
  constexpr std::string_view binomial = "binomial:";
  if (!name.starts_with(binomial)) {
    const Family& family = find_family(name);
    if (family.blank == nullptr) fail("{} emissions cannot be fitted by name", name);
    return {&family, family.support};
  }
  std::uint32_t trials = 0;
  if (std::from_chars(name.begin() + binomial.size(), name.end(), trials).ptr != name.end() ||
      trials == 0) {
    fail("there is no family \"{}\"; give the number of trials as in binomial:10", name);
  }
  return {&find_family("binomial"), trials_support(trials), trials};
}

std::vector<ColumnFamily> column_families(const EmissionShape& shape, std::size_t columns,
                                          const Schema& schema) {
  if (const std::size_t given = shape.families.size(); given > 1 && given != columns) {
    fail("there are {} families for {} columns; give one for all, or one for each", given, columns);
  }
  std::vector<ColumnFamily> families;
  for (std::size_t column = 0; column < columns; ++column) {
    families.push_back(column_family(family_asked_for(shape, schema, column, columns)));
  }
  return families;
}

std::vector<ColumnSummary> summarise(const Sequences& data, std::span<const ColumnFamily> families,
                                     const Schema& schema) {
  std::vector<ColumnSums> sums(data.columns());
  for_each_value(data, [&](std::size_t row, std::size_t column, double value) {
    const Support& support = families[column].support;
    if (!support.holds(value)) throw DataError(row, column, support.objection(value));
    sums[column].add(value);
  });
  std::vector<ColumnSummary> summaries;
  for (std::size_t column = 0; column < sums.size(); ++column) {
    summaries.push_back(sums[column].summary());
    summaries.back().symbols = symbol_count(schema, column);
    if (families[column].trials > 0) summaries.back().most = families[column].trials;
  }
  return summaries;
}

}  // namespace

std::string family_asked_for(const EmissionShape& shape, const Schema& schema, std::size_t column,
                             std::size_t columns) {
  if (column + shape.regressors >= columns) return "gaussian";
  const std::vector<std::string>& names = shape.families;
  const std::size_t index = names.size() == 1 ? 0 : column;
  if (index < names.size() && !names[index].empty()) return names[index];
  return symbol_count(schema, column) > 0 ? "categorical" : "gaussian";
}

Parameter Outline::table(std::string_view name, double (*value)(const ColumnSummary&)) const {
  Parameter parameter{std::string(name), {states, columns.size()}};
  const auto components = static_cast<double>(shape.mixtures);
  for (std::size_t state = 0; state < states; ++state) {
    const double place = (static_cast<double>(state % shape.mixtures) + 0.5) / components - 0.5;
    for (ColumnSummary column : columns) {
      const double room = place < 0 ? column.mean - column.least : column.most - column.mean;
      column.mean += place * std::min(std::sqrt(column.variance), room);
      parameter.values.push_back(value(column));
    }
  }
  return parameter;
}

EmissionsPtr blank_emissions(const EmissionShape& shape, std::size_t states, const Sequences& data,
                             const Schema& schema) {
  if (states == 0) fail("a model needs at least 1 state");
  if (shape.mixtures == 0) fail("a mixture needs at least 1 component");
  if (shape.mixtures > std::max<std::size_t>(max_states / states, 1)) {
    fail("{} components in each of {} states are more than the limit of {} in all", shape.mixtures,
         states, max_states);
  }
  if (data.columns() == 0) fail("the data have no columns");
  const std::vector<ColumnFamily> families = column_families(shape, data.columns(), schema);
  const std::vector<ColumnSummary> summaries = summarise(data, families, schema);
  std::vector<EmissionsPtr> parts;
  for (std::size_t first = 0; first < families.size(); first += parts.back()->columns()) {
    const Family& family = *families[first].family;
    std::size_t end = first + 1;
    while (family.joins_columns && end < families.size() && families[end].family == &family) ++end;
    const Outline outline{data, shape, states * shape.mixtures, first,
                          std::span(summaries).subspan(first, end - first)};
    parts.push_back(shape.lags > 0 || shape.regressors > 0
                        ? blank_conditional(family, outline)
                        : family.make({std::string(family.name), family.blank(outline)}));
  }
  EmissionsPtr whole = parts.size() == 1 ? parts.front() : product(parts);
  if (shape.mixtures == 1) return whole;
  return mixture(Matrix::filled(states, shape.mixtures, 1 / static_cast<double>(shape.mixtures)),
                 whole);
}

}  // namespace onegin
