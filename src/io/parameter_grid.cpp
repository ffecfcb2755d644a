#include "io/parameter_grid.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "io/text.hpp"
#include "onegin/families.hpp"

namespace onegin::io {
namespace {

constexpr std::size_t most_rows = 40;

/// A parameter as the same number of elements for each state.
class ByState {
 public:
  ByState(const Parameter& parameter, std::size_t states, std::span<const Column> columns)
      : parameter_(parameter),
        columns_(columns),
        states_(states),
        groups_(parameter.per_state ? states : 1),
        size_(parameter.values.size() / groups_) {}

  void add_to(Grid& grid) const {
    std::vector<std::size_t> elements(size_);
    std::iota(elements.begin(), elements.end(), 0);
    if (parameter_.domain == Domain::covariance) keep_telling_covariances(elements);
    const std::size_t count = elements.size();
    if (count > most_rows && parameter_.domain == Domain::distribution) {
      std::stable_sort(elements.begin(), elements.end(),
                       [&](auto left, auto right) { return largest(left) > largest(right); });
    }
    elements.resize(std::min(count, most_rows));
    for (const std::size_t element : elements) add_row(grid, element);
    if (count > most_rows) grid.add({fmt::format("... {} more", count - most_rows)});
  }

 private:
  double value(std::size_t state, std::size_t element) const {
    return parameter_.values[state % groups_ * size_ + element];
  }

  double largest(std::size_t element) const {
    double top = 0;
    for (std::size_t state = 0; state < groups_; ++state)
      top = std::max(top, value(state, element));
    return top;
  }

  /// One triangle, or just the diagonal of a large matrix.
  void keep_telling_covariances(std::vector<std::size_t>& elements) const {
    const std::size_t width = parameter_.shape.back();
    std::erase_if(elements, [&](std::size_t element) {
      const std::size_t row = element / width % width;
      return size_ > most_rows ? row != element % width : row > element % width;
    });
  }

  void add_row(Grid& grid, std::size_t element) const {
    const bool share = parameter_.domain == Domain::distribution;
    grid.add(label(element), states_, [&](std::size_t state) {
      return share ? fmt::format("{:.4f}", value(state, element)) : rounded(value(state, element));
    });
  }

  std::string axis_label(std::size_t size, std::size_t index) const {
    if (columns_.size() == 1 && size == columns_[0].symbols.size()) {
      return printable(columns_[0].name) + "=" + in_quotes(columns_[0].symbols[index]);
    }
    const bool named = size == columns_.size() && !columns_[index].name.empty();
    return named ? printable(columns_[index].name) : std::to_string(index);
  }

  std::string label(std::size_t element) const {
    std::string indices;
    const std::size_t first_axis = parameter_.per_state ? 1 : 0;
    for (std::size_t axis = parameter_.shape.size(); axis-- > first_axis;) {
      const std::size_t size = parameter_.shape[axis];
      const std::string name = axis_label(size, element % size);
      if (size > 1 || (indices.empty() && name != "0")) indices.insert(0, " " + name);
      element /= size;
    }
    // What is left counts the components that the state mixes.
    const bool mixed = parameter_.per_state && parameter_.shape[0] > states_;
    return parameter_.name + indices + (mixed ? fmt::format(" #{}", element) : "");
  }

  const Parameter& parameter_;
  std::span<const Column> columns_;
  std::size_t states_;
  std::size_t groups_;
  std::size_t size_;
};

/// Names each slope's input, as in "slopes rate on rate[t-1]".
void add_regression(Grid& grid, const Description& description, std::size_t states,
                    std::span<const Column> columns) {
  const Parameter& slopes = description.parameters[2];
  const auto lags = static_cast<std::size_t>(description.parameters[3].values[0]);
  const std::size_t modelled = slopes.shape[1];
  const auto name = [&](std::size_t column) {
    const bool named = column < columns.size() && !columns[column].name.empty();
    return named ? columns[column].name : fmt::format("column{}", column + 1);
  };
  std::vector<Column> terms;
  for (std::size_t term = 0; term < modelled * slopes.shape[2]; ++term) {
    const std::size_t input = term % slopes.shape[2];
    terms.push_back({name(term / slopes.shape[2]) + " on " +
                     (input < lags * modelled
                          ? fmt::format("{}[t-{}]", name(input % modelled), input / modelled + 1)
                          : name(modelled + input - lags * modelled))});
  }
  const std::span<const Column> own = columns.first(std::min(modelled, columns.size()));
  ByState(description.parameters[0], states, own).add_to(grid);
  ByState({slopes.name,
           {slopes.shape[0], terms.size()},
           slopes.values,
           slopes.domain,
           slopes.per_state},
          states, terms)
      .add_to(grid);
  ByState(description.parameters[1], states, own).add_to(grid);
}

}  // namespace

void add_parameters(Grid& grid, const Description& description, std::size_t states,
                    std::span<const Column> columns) {
  if (description.family == "regression") return add_regression(grid, description, states, columns);
  for (const Parameter& parameter : description.parameters) {
    ByState(parameter, states, description.parts.empty() ? columns : columns.first(0)).add_to(grid);
  }
  for (const Description& part : description.parts) {
    const EmissionsPtr emissions = make_emissions(part);
    const bool apart = emissions->states() % states != 0;
    if (apart) {
      grid.add({});
      grid.add("Source", emissions->states(),
               [](std::size_t state) { return std::to_string(state); });
    }
    const std::size_t width = std::min(columns.size(), emissions->columns());
    add_parameters(grid, part, apart ? emissions->states() : states, columns.first(width));
    columns = columns.subspan(width);
  }
}

}  // namespace onegin::io
