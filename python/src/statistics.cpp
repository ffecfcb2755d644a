#include "onegin/statistics.hpp"

#include <nanobind/stl/map.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "arrays.hpp"
#include "base/fail.hpp"
#include "base/moments.hpp"

namespace onegin::python {
namespace {

using Layout = std::vector<std::pair<std::size_t, std::size_t>>;

void construct(Statistics* self, double log_likelihood, const Array<double>& start,
               const Array<double>& end, const Array<double>& transitions, const Layout& layout,
               const Array<double>& emissions) {
  Statistics statistics{.log_likelihood = log_likelihood,
                        .start = vector_of(start),
                        .end = vector_of(end),
                        .transitions = vector_of(transitions),
                        .emissions = vector_of(emissions)};
  for (const auto& [count, dimensions] : layout) statistics.layout.push_back({count, dimensions});
  if (end.size() != start.size()) {
    fail("the statistics count starts in {} states but ends in {}", start.size(), end.size());
  }
  if (emissions.size() != layout_size(statistics.layout)) {
    fail("the layout needs {} emission statistics, not {}", layout_size(statistics.layout),
         emissions.size());
  }
  new (self) Statistics(std::move(statistics));
}

Layout layout_of(const Statistics& statistics) {
  Layout layout;
  for (const Section& section : statistics.layout) {
    layout.emplace_back(section.count, section.dimensions);
  }
  return layout;
}

auto counts(std::vector<double> Statistics::*member) {
  return [member](const Statistics& self) { return read_only<double>(self.*member); };
}

}  // namespace

void bind_statistics(nb::module_& module) {
  nb::class_<Statistics>(module, "Statistics")
      .def("__init__", construct)
      .def_ro("log_likelihood", &Statistics::log_likelihood)
      .def_prop_ro("start", counts(&Statistics::start))
      .def_prop_ro("end", counts(&Statistics::end))
      .def_prop_ro("transitions", counts(&Statistics::transitions))
      .def_prop_ro("layout", layout_of)
      .def_prop_ro("emissions", counts(&Statistics::emissions))
      .def("plus", [](const Statistics& self, const Statistics& other) { return self + other; })
      .def("times", [](Statistics self, double factor) { return Statistics(self *= factor); });

  nb::class_<Estimation>(module, "Estimation")
      .def(nb::init<>())
      .def_rw("priors", &Estimation::priors)
      .def_rw("frozen", &Estimation::frozen)
      .def_rw("variance_floors", &Estimation::variance_floors);
}

}  // namespace onegin::python
