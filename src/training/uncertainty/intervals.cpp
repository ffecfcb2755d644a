#include "training/uncertainty/intervals.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "base/quantile.hpp"
#include "training/parameter_space.hpp"

namespace onegin {

std::string_view name_of(Basis basis) {
  constexpr std::array names{"fixed", "information", "bootstrap", "likelihood", "posterior"};
  return names.at(static_cast<std::size_t>(basis));
}

namespace training {
namespace {

void place(Parameter parameter, bool by_state, std::vector<Placed>& placed) {
  const std::size_t first =
      placed.empty() ? 0 : placed.back().first + placed.back().parameter.values.size();
  placed.push_back({std::move(parameter), first, by_state});
}

void place(const Description& description, const std::string& prefix, bool by_state,
           std::vector<Placed>& placed) {
  for (Parameter parameter : description.parameters) {
    parameter.name.insert(0, prefix);
    place(parameter, by_state && parameter.per_state, placed);
  }
  for (std::size_t part = 0; part < description.parts.size(); ++part) {
    place(description.parts[part], fmt::format("{}{}.", prefix, part),
          by_state && description.family != "tied", placed);
  }
}

}  // namespace

std::vector<Placed> place_parameters(const Hmm& model) {
  std::vector<Placed> placed;
  if (model.structure()) {
    place(model.structure()->describe(), "", false, placed);
  } else {
    Parameter moves = transitions_table(model);
    if (moves.shape[0] != moves.shape[1]) moves.shape = {moves.values.size()};
    place(start_table(model), false, placed);
    place(moves, false, placed);
  }
  place(model.emissions()->describe(), "", true, placed);
  return placed;
}

Margin fixed_margin(double value) { return {value, 0, value, value, Basis::fixed, not_a_number}; }

Margin sampled_margin(const Matrix& draws, std::size_t column, double level, Basis basis) {
  std::vector<double> values(draws.rows());
  for (std::size_t row = 0; row < values.size(); ++row) values[row] = draws(row, column);
  std::sort(values.begin(), values.end());
  if (values.front() == values.back()) return fixed_margin(values.front());
  const auto count = static_cast<double>(values.size());
  const double median = sample_quantile(values, 0.5);
  double shift = 0;
  for (const double value : values) shift += (value - median) / count;
  const double mean = median + shift;
  double scatter = 0;
  for (const double value : values) scatter += (value - mean) * (value - mean);
  return {mean,
          std::sqrt(scatter / (count - 1)),
          sample_quantile(values, (1 - level) / 2),
          sample_quantile(values, (1 + level) / 2),
          basis,
          not_a_number};
}

std::vector<Intervals> by_parameter(const Hmm& model, std::span<const Margin> margins,
                                    const Matrix& draws) {
  std::vector<Intervals> result;
  for (const auto& [parameter, first, by_state] : place_parameters(model)) {
    if (parameter.domain == Domain::constant) continue;
    const std::span<const Margin> own = margins.subspan(first, parameter.values.size());
    Matrix own_draws = Matrix::unset(draws.rows(), own.size());
    for (std::size_t row = 0; row < draws.rows(); ++row) {
      std::copy_n(&draws.row(row)[first], own.size(), own_draws.row(row).begin());
    }
    result.push_back(
        {parameter.name, parameter.shape, {own.begin(), own.end()}, std::move(own_draws)});
  }
  return result;
}

Matrix room_for_draws(double count, std::size_t size) {
  constexpr double most_values = 1e9;
  if (count * static_cast<double>(size) > most_values) {
    fail("{} draws of {} parameters are too many to hold; ask for fewer", count, size);
  }
  return Matrix::unset(static_cast<std::size_t>(count), size);
}

}  // namespace training
}  // namespace onegin
