#include <nanobind/stl/map.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "data.hpp"
#include "onegin/read.hpp"

namespace onegin::python {
namespace {

template <class T>
Buffer<T> buffer_of(const Array<T>& array) {
  return {array.data(), array.data() + array.size()};
}

void add_numbers(Table& table, std::string name, const Array<double>& numbers, bool dates) {
  table.columns.push_back({.name = std::move(name), .cells = buffer_of(numbers), .dates = dates});
}

void add_text(Table& table, std::string name, const Array<std::int32_t>& codes,
              std::vector<std::string> texts) {
  table.columns.push_back(
      {.name = std::move(name), .cells = buffer_of(codes), .texts = std::move(texts)});
}

/// Empties `table`.
Data arrange(Table& table, const Choices& choices) {
  return Data(without_gil([&] { return std::make_unique<Dataset>(std::move(table), choices); }));
}

Data read(const std::string& path, const Choices& choices) {
  Table table = without_gil([&] { return read_table({&path, 1}, choices); });
  return arrange(table, choices);
}

std::vector<std::string> warnings(const Data& data) {
  return data.dataset() == nullptr ? std::vector<std::string>() : data.dataset()->warnings();
}

}  // namespace

void bind_table(nb::module_& module) {
  nb::class_<Table>(module, "Table")
      .def(nb::init<>())
      .def_rw("lengths", &Table::lengths)
      .def_rw("named", &Table::named)
      .def("place",
           [](Table& self, bool first, bool last) {
             self.position = {first, last};
           })
      .def("add_numbers", add_numbers)
      .def("add_text", add_text);

  nb::enum_<DateOrder>(module, "DateOrder")
      .value("automatic", DateOrder::automatic)
      .value("day_first", DateOrder::day_first)
      .value("month_first", DateOrder::month_first);
  nb::enum_<Gaps>(module, "Gaps").value("missing", Gaps::missing).value("ignore", Gaps::ignore);

  nb::class_<Choices>(module, "Choices")
      .def(nb::init<>())
      .def_rw("columns", &Choices::columns)
      .def_rw("regressors", &Choices::regressors)
      .def_rw("by", &Choices::by)
      .def_rw("time", &Choices::time)
      .def_rw("labels", &Choices::labels)
      .def_rw("weights", &Choices::weights)
      .def_rw("covariates", &Choices::covariates)
      .def_rw("family", &Choices::family)
      .def_rw("families", &Choices::families)
      .def_rw("dates", &Choices::dates)
      .def_rw("gaps", &Choices::gaps)
      .def("expect", [](Choices& self, const Schema& schema) { self.model = schema; })
      .def("match", [](Choices& self, const Hmm& model) { self.model = full_schema(model); });

  module.def("arrange", arrange);
  module.def("read", read);
  module.def("warnings", warnings);
}

}  // namespace onegin::python
