#include "onegin/lattices.hpp"

#include "data.hpp"

namespace onegin::python {
namespace {

nb::object of_emissions(const EmissionsHandle& handle, const Data& data) {
  return data.per_row(
      data.run([&](const Sequences& rows) { return emission_lattice(*handle.emissions, rows); }));
}

nb::tuple of_chain(const Hmm& model, const Data& log_likelihoods) {
  Lattices result = log_likelihoods.run(
      [&](const Sequences& rows) { return lattices(model.start(), model.transitions(), rows); });
  return nb::make_tuple(log_likelihoods.per_row(std::move(result.forward)),
                        log_likelihoods.per_row(std::move(result.backward)));
}

}  // namespace

void bind_lattices(nb::module_& module) {
  module.def("emission_lattice", of_emissions);
  module.def("lattices", of_chain);
}

}  // namespace onegin::python
