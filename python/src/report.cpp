#include "onegin/report.hpp"

#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "data.hpp"
#include "io/model/record.hpp"
#include "onegin/output.hpp"
#include "saved.hpp"

namespace onegin::python {
namespace {

views::Subject make_subject(const Hmm& model, const Data& data, std::vector<std::string> columns,
                            std::vector<std::string> sequences, unsigned threads) {
  const views::Selection selection{std::move(columns), std::move(sequences)};
  if (const Dataset* dataset = data.dataset())
    return without_gil([&] { return views::Subject(model, *dataset, selection, {threads}); });
  return data.run(
      [&](const Sequences& steps) { return views::Subject(model, steps, selection, {threads}); });
}

void write_page(const std::string& path, const views::Subject& subject, const std::string& title,
                std::optional<FitRecord> record, std::vector<std::string> warnings) {
  ReportOptions options{.record = std::move(record), .warnings = std::move(warnings)};
  if (!title.empty()) options.title = title;
  write_file(path, report(subject, options));
}

void bind_charts(nb::module_& module) {
  using namespace views;
  module.attr("palette") = nb::cast(palette);
  module.attr("dash_patterns") = nb::cast(dash_patterns);
  module.attr("ink") = ink;
  nb::enum_<Mark>(module, "Mark")
      .value("line", Mark::line)
      .value("curve", Mark::curve)
      .value("guide", Mark::guide)
      .value("points", Mark::points)
      .value("area", Mark::area)
      .value("shade", Mark::shade)
      .value("text", Mark::text);
  nb::enum_<Scale>(module, "Scale")
      .value("numbers", Scale::numbers)
      .value("dates", Scale::dates)
      .value("names", Scale::names)
      .value("hidden", Scale::hidden);
  nb::class_<Layer>(module, "Layer")
      .def_ro("mark", &Layer::mark)
      .def_ro("colour", &Layer::colour)
      .def_ro("label", &Layer::label)
      .def_ro("size", &Layer::size)
      .def_ro("x", &Layer::x)
      .def_ro("y", &Layer::y);
  nb::class_<Tick>(module, "Tick").def_ro("at", &Tick::at).def_ro("label", &Tick::label);
  nb::class_<Axis>(module, "Axis")
      .def_ro("label", &Axis::label)
      .def_ro("start", &Axis::from)
      .def_ro("end", &Axis::to)
      .def_ro("scale", &Axis::scale)
      .def_ro("ticks", &Axis::ticks);
  nb::class_<Chart>(module, "Chart")
      .def_ro("title", &Chart::title)
      .def_ro("x", &Chart::x)
      .def_ro("y", &Chart::y)
      .def_ro("layers", &Chart::layers);
  nb::class_<Figure>(module, "Figure")
      .def_ro("charts", &Figure::charts)
      .def_ro("omissions", &Figure::omissions);
}

void bind_views(nb::module_& module) {
  const nb::class_<views::Subject> subject(module, "Subject");
  module.def("subject", make_subject, nb::keep_alive<0, 2>());
  module.def("keep_times", [](Choices& choices) { choices.keep_times = true; });
  module.def("series", views::series, Released());
  module.def("distributions", views::distributions, Released());
  module.def("scatter", views::scatter, Released());
  module.def("durations", views::durations, Released());
  module.def("residuals", views::residuals, Released());
  module.def("transitions", views::transitions);
  module.def("training", views::training);
  module.def("selection", views::selection);
}

}  // namespace

void bind_report(nb::module_& module) {
  nb::module_ submodule = module.def_submodule("report");
  bind_charts(submodule);
  nb::class_<FitRecord>(submodule, "Record")
      .def("__init__",
           [](FitRecord* self, const Fit& fit) { new (self) FitRecord(record_of(fit)); })
      .def("__getstate__", io::record_object)
      .def("__setstate__", [](FitRecord& self, std::string_view text) {
        new (&self) FitRecord(io::read_record(io::parse_json(text)));
      });
  bind_views(submodule);
  saved_class(submodule, "Recorded", load_recorded, recorded_from_json)
      .def(nb::init<Hmm, std::optional<FitRecord>>(), nb::arg(), nb::arg().none())
      .def_prop_ro("model", [](const RecordedModel& self) { return self.model; })
      .def_prop_ro("record", [](const RecordedModel& self) { return self.record; });
  submodule.def(
      "save",
      [](const Hmm& model, const FitRecord& record, const std::string& path) {
        save(RecordedModel{model, record}, path);
      },
      Released());
  submodule.def("write_page", write_page, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(),
                nb::arg(), Released());
  submodule.def("to_html", to_html, nb::arg(), nb::arg().none());
}

}  // namespace onegin::python
