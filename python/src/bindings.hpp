#pragma once

#include <nanobind/nanobind.h>

#include "gil.hpp"
#include "onegin/emissions.hpp"

// The extension onegin._core is private: the typed and documented API is the Python package, and
// the stubs in its _core folder declare what is bound here.

namespace onegin::python {

namespace nb = nanobind;

/// For a function that touches no Python object.
using Released = nb::call_guard<WithoutGil>;

/// Emissions as Python holds them.
struct EmissionsHandle {
  EmissionsPtr emissions;
};

void bind_data(nb::module_& module);
void bind_table(nb::module_& module);
void bind_transitions(nb::module_& module);
void bind_emissions(nb::module_& module);
void bind_custom_emissions(nb::module_& module);
void bind_statistics(nb::module_& module);
void bind_hmm(nb::module_& module);
void bind_uncertainty(nb::module_& module);
void bind_lattices(nb::module_& module);
void bind_streams(nb::module_& module);
void bind_structure(nb::module_& module);
void bind_pieces(nb::module_& module);
void bind_fit(nb::module_& module);
void bind_chain(nb::module_& module);
void bind_report(nb::module_& module);
void bind_classifier(nb::module_& module);
void bind_tagger(nb::module_& module);
void bind_profile(nb::module_& module);
void bind_codes(nb::module_& module);
void bind_match(nb::module_& module);

}  // namespace onegin::python
