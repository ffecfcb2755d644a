#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "arrays.hpp"
#include "base/fail.hpp"
#include "onegin/families.hpp"

namespace onegin::python {
namespace {

using NamedArrays = std::vector<std::pair<std::string, Array<double>>>;

void construct(Description* self, std::string family, const NamedArrays& parameters,
               std::vector<Description> parts) {
  Description description{.family = std::move(family), .parts = std::move(parts)};
  for (const auto& [name, array] : parameters) {
    description.parameters.push_back(
        {.name = name,
         .shape = {array.shape_ptr(), array.shape_ptr() + array.ndim()},
         .values = vector_of(array)});
  }
  new (self) Description(std::move(description));
}

void check_place(const Emissions& emissions, std::size_t state, std::size_t column) {
  if (state >= emissions.states() || column >= emissions.columns()) {
    fail("there is no state {}, column {} in emissions of {} states and {} columns", state, column,
         emissions.states(), emissions.columns());
  }
}

double cdf(const EmissionsHandle& self, std::size_t state, std::size_t column, double value) {
  check_place(*self.emissions, state, column);
  return self.emissions->cdf(state, column, value);
}

std::pair<double, double> moments(const EmissionsHandle& self, std::size_t state,
                                  std::size_t column) {
  check_place(*self.emissions, state, column);
  const Moments result = self.emissions->moments(state, column);
  return {result.mean, result.variance};
}

}  // namespace

void bind_emissions(nb::module_& module) {
  nb::class_<Parameter>(module, "Parameter")
      .def_ro("name", &Parameter::name)
      .def_ro("per_state", &Parameter::per_state)
      .def_prop_ro("values", [](const Parameter& self) {
        return read_only<double>(self.values, self.shape);
      });

  nb::class_<Description>(module, "Description")
      .def("__init__", construct)
      .def_ro("family", &Description::family)
      .def_ro("parameters", &Description::parameters)
      .def_ro("parts", &Description::parts);

  nb::class_<EmissionsHandle>(module, "Emissions")
      .def_prop_ro("states", [](const EmissionsHandle& self) { return self.emissions->states(); })
      .def_prop_ro("columns", [](const EmissionsHandle& self) { return self.emissions->columns(); })
      .def("describe", [](const EmissionsHandle& self) { return self.emissions->describe(); })
      .def("cdf", cdf)
      .def("moments", moments);

  module.def("make_emissions", [](const Description& description) {
    return EmissionsHandle{make_emissions(description)};
  });
  module.def("family_names", family_names, "The names that `fit` accepts as `family`.");
}

}  // namespace onegin::python
