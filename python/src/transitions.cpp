#include "onegin/transitions.hpp"

#include "arrays.hpp"

namespace onegin::python {
namespace {

/// The three arrays are of one size.
Transitions sparse(std::size_t states, const Array<std::size_t>& origins,
                   const Array<std::size_t>& destinations, const Array<double>& weights) {
  std::vector<Transition> entries(weights.size());
  for (std::size_t index = 0; index < entries.size(); ++index) {
    entries[index] = {origins.data()[index], destinations.data()[index], weights.data()[index]};
  }
  return Transitions::sparse(states, std::move(entries));
}

}  // namespace

void bind_transitions(nb::module_& module) {
  nb::class_<Transitions>(module, "Transitions")
      .def_static("dense", [](const Grid& weights) { return Transitions(matrix_of(weights)); })
      .def_static("sparse", sparse)
      .def("offsets", [](const Transitions& self) { return read_only(self.offsets()); })
      .def("destinations", [](const Transitions& self) { return read_only(self.destinations()); })
      .def("weights", [](const Transitions& self) { return read_only(self.weights()); })
      .def("matrix", [](const Transitions& self) { return to_numpy(self.matrix()); });
}

}  // namespace onegin::python
