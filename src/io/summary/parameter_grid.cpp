#include "io/summary/parameter_grid.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "io/text.hpp"
#include "onegin/families.hpp"

namespace onegin::io {
namespace {

constexpr std::size_t most_elements = 40;

std::string four_decimals(double value) { return fmt::format("{:.4f}", value); }

/// A parameter as the same number of elements for each state.
class ByState {
 public:
  ByState(const Parameter& parameter, std::size_t states, std::span<const Column> columns)
      : parameter_(parameter),
        columns_(columns),
        states_(states),
        groups_(parameter.per_state ? states : 1),
        size_(parameter.values.size() / groups_) {}

  void add_to(Grid& grid, const NamedBounds& intervals) const {
    std::vector<std::size_t> elements(size_);
    std::iota(elements.begin(), elements.end(), 0);
    if (parameter_.domain == Domain::covariance) keep_telling_covariances(elements);
    const std::size_t count = elements.size();
    if (count > most_elements && parameter_.domain == Domain::distribution) {
      std::stable_sort(elements.begin(), elements.end(),
                       [&](auto left, auto right) { return largest(left) > largest(right); });
    }
    elements.resize(std::min(count, most_elements));
    for (const std::size_t element : elements) add_row(grid, element, intervals);
    if (count > most_elements) grid.add({fmt::format("... {} more", count - most_elements)});
  }

 private:
  std::size_t index(std::size_t state, std::size_t element) const {
    return state % groups_ * size_ + element;
  }

  double largest(std::size_t element) const {
    double top = 0;
    for (std::size_t state = 0; state < groups_; ++state)
      top = std::max(top, parameter_.values[index(state, element)]);
    return top;
  }

  /// One triangle, or just the diagonal of a large matrix.
  void keep_telling_covariances(std::vector<std::size_t>& elements) const {
    const std::size_t width = parameter_.shape.back();
    std::erase_if(elements, [&](std::size_t element) {
      const std::size_t row = element / width % width;
      return size_ > most_elements ? row != element % width : row > element % width;
    });
  }

  void add_row(Grid& grid, std::size_t element, const NamedBounds& intervals) const {
    const auto format = parameter_.domain == Domain::distribution ? four_decimals : rounded;
    grid.add(label(element), states_, [&](std::size_t state) {
      return parameter_cell(parameter_, index(state, element), intervals, format);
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
                    std::span<const Column> columns, const NamedBounds& intervals) {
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
  ByState(description.parameters[0], states, own).add_to(grid, intervals);
  ByState({slopes.name,
           {slopes.shape[0], terms.size()},
           slopes.values,
           slopes.domain,
           slopes.per_state},
          states, terms)
      .add_to(grid, intervals);
  ByState(description.parameters[1], states, own).add_to(grid, intervals);
}

}  // namespace

void add_parameters(Grid& grid, const Description& description, std::size_t states,
                    std::span<const Column> columns, const NamedBounds& intervals) {
  if (description.family == "regression")
    return add_regression(grid, description, states, columns, intervals);
  for (const Parameter& parameter : description.parameters) {
    ByState(parameter, states, description.parts.empty() ? columns : columns.first(0))
        .add_to(grid, intervals);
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
    add_parameters(grid, part, apart ? emissions->states() : states, columns.first(width),
                   bounds_of_part(intervals, &part - description.parts.data()));
    columns = columns.subspan(width);
  }
}

NamedBounds bounds_of_part(const NamedBounds& intervals, std::size_t part) {
  const std::string prefix = fmt::format("{}.", part);
  NamedBounds own;
  for (const auto& [name, bounds] : intervals) {
    if (name.starts_with(prefix)) own.emplace(name.substr(prefix.size()), bounds);
  }
  return own;
}

std::string parameter_cell(const Parameter& parameter, std::size_t element,
                           const NamedBounds& intervals, std::string (*format)(double)) {
  return format(parameter.values[element]) +
         interval_line(intervals, parameter.name, element, format);
}

std::string interval_line(const NamedBounds& intervals, const std::string& name,
                          std::size_t element, std::string (*format)(double)) {
  const auto found = intervals.find(name);
  if (found == intervals.end() || element >= found->second.lower.size()) return "";
  const double lower = found->second.lower[element];
  const double upper = found->second.upper[element];
  return lower < upper ? fmt::format("\n{} to {}", format(lower), format(upper)) : "";
}

}  // namespace onegin::io
