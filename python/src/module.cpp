#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <exception>

#include "bindings.hpp"
#include "onegin/any_model.hpp"
#include "onegin/error.hpp"
#include "onegin/execution.hpp"

namespace onegin::python {
namespace {

template <class... Details>
void set_error(const char* name, const Error& error, const Details&... details) {
  // A message may quote bytes of a file that are not UTF-8.
  const nb::object message = nb::bytes(error.what()).attr("decode")("utf-8", "backslashreplace");
  const nb::object type = nb::module_::import_("onegin._errors").attr(name);
  PyErr_SetObject(type.ptr(), type(message, details...).ptr());
}

nb::object load_model(const std::string& path) {
  AnyModel model = without_gil([&] { return load_any(path); });
  return std::visit([](auto& held) { return nb::cast(std::move(held)); }, model);
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const ImpossibleSequence& error) {
    set_error("ImpossibleSequence", error, error.sequence, error.step);
  } catch (const DataError& error) {
    set_error("DataError", error, error.row, error.column);
  } catch (const Error& error) {
    set_error("Error", error);
  }
}

}  // namespace
}  // namespace onegin::python

NB_MODULE(_core, module) {
  namespace python = onegin::python;
  // Objects that a daemon thread or a traceback holds at exit are not leaks.
  nanobind::set_leak_warnings(false);
  nanobind::register_exception_translator(python::translate);

  module.attr("__version__") = ONEGIN_VERSION;
  module.def("instruction_sets", onegin::instruction_sets,
             "The instruction sets that this machine can use, fastest first.");
  module.def("instruction_set", onegin::instruction_set, "The instruction set in use.");
  module.def("use_instruction_set", onegin::use_instruction_set,
             "Switches the process to one of instruction_sets(). No other call may be running.");
  module.def("load", python::load_model);

  python::bind_data(module);
  python::bind_table(module);
  python::bind_transitions(module);
  python::bind_emissions(module);
  python::bind_custom_emissions(module);
  python::bind_statistics(module);
  python::bind_hmm(module);
  python::bind_uncertainty(module);
  python::bind_lattices(module);
  python::bind_streams(module);
  python::bind_structure(module);
  python::bind_pieces(module);
  python::bind_fit(module);
  python::bind_chain(module);
  python::bind_report(module);
  python::bind_classifier(module);
  python::bind_profile(module);
  python::bind_match(module);
  python::bind_tagger(module);
  python::bind_codes(module);
}
