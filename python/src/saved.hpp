#pragma once

#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include "bindings.hpp"

namespace onegin::python {

/// Begins the class of a model that has a file, with all that `Saved` in Python asks of it.
template <class Model>
nb::class_<Model> saved_class(nb::handle scope, const char* name, Model (*load)(const std::string&),
                              Model (*from_json)(std::string_view, const std::string&)) {
  const auto write = [](const Model& model, const std::string& path) { save(model, path); };
  const auto spell = [](const Model& model) { return to_json(model); };
  const auto parse = [from_json](std::string_view text) { return from_json(text, "model"); };
  const auto describe = [](const Model& model) { return summary(model); };
  return nb::class_<Model>(scope, name)
      .def("save", write, Released())
      .def_static("load", load, Released())
      .def("to_json", spell, Released())
      .def_static("from_json", parse, Released())
      .def("summary", describe, Released());
}

}  // namespace onegin::python
