#include "emissions/conditional/blank.hpp"

#include <cmath>

#include "base/fail.hpp"

namespace onegin {
namespace {

/// Of all the states together.
constexpr double most_statistics = 1 << 24;

void check_size(double size, const Outline& outline) {
  if (size * static_cast<double>(outline.states) <= most_statistics) return;
  fail(
      "with {} lags each state needs a table of {:.3g} numbers, which is too many; give fewer lags",
      outline.shape.lags, size);
}

void check_lengths(const Sequences& data, std::size_t lags) {
  for (std::size_t sequence = 0; sequence < data.count(); ++sequence) {
    if (data.offsets()[sequence + 1] - data.offsets()[sequence] > lags) return;
  }
  fail("no sequence is longer than the {} rows that are conditioned on; give fewer lags", lags);
}

EmissionsPtr blank_regression(const Family& gaussian, Outline outline) {
  const std::size_t lags = outline.shape.lags;
  const std::size_t regressors = outline.shape.regressors;
  if (regressors > 0 && (outline.first + outline.columns.size() < outline.data.columns() ||
                         outline.columns.size() <= regressors)) {
    fail("regressors explain Gaussian columns, which have to stand together just before them");
  }
  Parameter typical{"typical", {outline.columns.size()}};
  for (const ColumnSummary& column : outline.columns) typical.values.push_back(column.mean);
  const std::size_t columns = outline.columns.size() - regressors;
  const std::size_t inputs = lags * columns + regressors;
  check_size(std::pow(columns + inputs, 2), outline);

  outline.columns = outline.columns.first(columns);
  std::vector<Parameter> parameters = gaussian.blank(outline);
  parameters[0].name = "intercepts";
  const std::size_t sets = outline.shape.slopes == Slopes::shared ? 1 : outline.states;
  parameters.push_back(
      {"slopes", {sets, columns, inputs}, std::vector<double>(sets * columns * inputs)});
  parameters.push_back({"lags", {}, {static_cast<double>(lags)}});
  parameters.push_back(typical);
  return make_emissions({"regression", parameters});
}

EmissionsPtr blank_lagged(const Family& categorical, const Outline& outline) {
  const Parameter plain = categorical.blank(outline).front();
  const std::size_t symbols = plain.shape[1];
  check_size(std::pow(symbols, outline.shape.lags + 1), outline);
  const auto contexts = static_cast<std::size_t>(std::pow(symbols, outline.shape.lags));
  Parameter table{plain.name, plain.shape};
  table.shape.resize(outline.shape.lags + 2, symbols);
  for (std::size_t row = 0; row < outline.states * contexts; ++row) {
    const double* first = &plain.values[row / contexts * symbols];
    table.values.insert(table.values.end(), first, first + symbols);
  }
  return make_emissions({"lagged-categorical", {table}});
}

}  // namespace

EmissionsPtr blank_conditional(const Family& family, const Outline& outline) {
  check_lengths(outline.data, outline.shape.lags);
  if (family.name == "gaussian") return blank_regression(family, outline);
  if (family.name != "categorical") {
    fail("{} emissions take no lags or regressors; gaussian ones take both, categorical ones lags",
         family.name);
  }
  if (outline.shape.lags > 0) return blank_lagged(family, outline);
  return family.make({std::string(family.name), family.blank(outline)});
}

}  // namespace onegin
