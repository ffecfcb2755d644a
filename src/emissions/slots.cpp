#include "emissions/slots.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <span>
#include <string>

#include "base/fail.hpp"
#include "base/numbers.hpp"

namespace onegin {
namespace {

using AxisSizes = std::array<std::size_t, 26>;

std::string join(std::span<const std::size_t> numbers, std::string_view separator) {
  std::string text;
  for (const std::size_t number : numbers) {
    text += fmt::format("{}{}", text.empty() ? "" : separator, number);
  }
  return text;
}

/// "means[1, 0]", for the element at `index`, without the last `dropped` axes.
std::string element_name(const Parameter& parameter, std::size_t index, std::size_t dropped = 0) {
  std::vector<std::size_t> place(parameter.shape.size());
  for (std::size_t axis = place.size(); axis-- > 0; index /= parameter.shape[axis]) {
    place[axis] = index % parameter.shape[axis];
  }
  place.resize(place.size() - dropped);
  return fmt::format("{}[{}]", parameter.name, join(place, ", "));
}

std::string expected_shape(const Slot& slot, const AxisSizes& sizes) {
  std::string text;
  for (const char axis : slot.axes) {
    const std::size_t size = sizes[axis - 'A'];
    text += text.empty() ? "" : " x ";
    if (size != 0) {
      text += std::to_string(size);
    } else {
      text += axis == 'K' || axis == 'G' ? "states" : axis == 'D' ? "columns" : "choices";
    }
  }
  return text;
}

void check_shape(Parameter& parameter, const Slot& slot, AxisSizes& sizes) {
  if (slot.axes == "KD" && parameter.shape.size() == 1) parameter.shape.push_back(1);
  bool fits = parameter.shape.size() == slot.axes.size();
  double count = 1;  // Cannot wrap around.
  for (std::size_t axis = 0; fits && axis < slot.axes.size(); ++axis) {
    std::size_t& size = sizes[slot.axes[axis] - 'A'];
    if (size == 0) size = parameter.shape[axis];
    fits = size != 0 && size == parameter.shape[axis];
    count *= static_cast<double>(size);
  }
  if (!fits) {
    fail("{} has shape ({}), but must have shape ({})", parameter.name,
         join(parameter.shape, " x "), expected_shape(slot, sizes));
  }
  if (count != static_cast<double>(parameter.values.size())) {
    fail("{} has {} values, which do not fill its shape ({})", parameter.name,
         parameter.values.size(), join(parameter.shape, " x "));
  }
}

/// What `value` ought to be, or null if it is in the domain.
const char* requirement(Domain domain, double value) {
  if (!std::isfinite(value)) return "a finite number";
  switch (domain) {
    case Domain::positive:
      return value > 0 ? nullptr : "above 0";
    case Domain::non_negative:
    case Domain::distribution:
      return value >= 0 ? nullptr : "at least 0";
    case Domain::probability:
      return value >= 0 && value <= 1 ? nullptr : "from 0 to 1";
    case Domain::constant:
      return value >= 0 && value <= 0x1p53 && value == std::trunc(value) ? nullptr
                                                                         : "a whole number from 0";
    default:
      return nullptr;
  }
}

void check_sums(const Parameter& parameter) {
  const std::size_t width = parameter.shape.back();
  for (std::size_t first = 0; first < parameter.values.size(); first += width) {
    const double total = sum({&parameter.values[first], width});
    if (std::abs(total - 1) > sum_tolerance) {
      fail("{} sums to {}, but must sum to 1", element_name(parameter, first, 1), total);
    }
  }
}

/// Removes an asymmetry of the size of rounding errors, and refuses a larger one.
void symmetrise(Parameter& parameter) {
  const std::size_t size = parameter.shape.back();
  for (std::size_t first = 0; first < parameter.values.size(); first += size * size) {
    double* matrix = &parameter.values[first];
    for (std::size_t row = 0; row < size; ++row) {
      for (std::size_t column = 0; column < row; ++column) {
        const double lower = matrix[row * size + column];
        double& upper = matrix[column * size + row];
        const double scale =
            std::sqrt(matrix[row * size + row]) * std::sqrt(matrix[column * size + column]);
        if (std::abs(lower - upper) > sum_tolerance * scale) {
          fail("{} is {} and {} is {}, but a covariance must be symmetric",
               element_name(parameter, first + row * size + column), lower,
               element_name(parameter, first + column * size + row), upper);
        }
        upper = lower;
      }
    }
  }
}

void check_values(Parameter& parameter) {
  for (std::size_t index = 0; index < parameter.values.size(); ++index) {
    if (const char* needed = requirement(parameter.domain, parameter.values[index])) {
      fail("{} is {}, but must be {}", element_name(parameter, index), parameter.values[index],
           needed);
    }
  }
  if (parameter.domain == Domain::distribution) check_sums(parameter);
  if (parameter.domain == Domain::covariance) symmetrise(parameter);
}

}  // namespace

Description conform(Description description, std::initializer_list<Slot> slots,
                    std::string_view kind) {
  if (!description.parts.empty()) fail("{} {} have no parts", description.family, kind);
  AxisSizes sizes{};
  auto next = description.parameters.begin();
  for (const Slot& slot : slots) {
    const auto found =
        std::find_if(next, description.parameters.end(),
                     [&](const Parameter& given) { return given.name == slot.name; });
    if (found == description.parameters.end()) {
      if (slot.optional) continue;
      fail("{} {} need the parameter \"{}\"", description.family, kind, slot.name);
    }
    std::iter_swap(next, found);
    Parameter& parameter = *next++;
    parameter.domain = slot.domain;
    parameter.per_state = slot.axes.starts_with('K');
    check_shape(parameter, slot, sizes);
    check_values(parameter);
  }
  if (next != description.parameters.end()) {
    fail("these {} {} have no use for the parameter \"{}\"", description.family, kind, next->name);
  }
  return description;
}

const Parameter* find_parameter(const Description& description, std::string_view name) {
  for (const Parameter& parameter : description.parameters) {
    if (parameter.name == name) return &parameter;
  }
  return nullptr;
}

Parameter to_parameter(std::string_view name, const Matrix& matrix) {
  return {std::string(name),
          {matrix.rows(), matrix.columns()},
          {matrix.values().begin(), matrix.values().end()}};
}

}  // namespace onegin
