#include "onegin/uncertainty.hpp"

#include <nanobind/stl/map.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "data.hpp"
#include "onegin/hmm.hpp"

namespace onegin::python {
namespace {

auto of_margins(double Margin::*member) {
  return [member](const Intervals& self) {
    std::vector<double> values;
    for (const Margin& margin : self.margins) values.push_back(margin.*member);
    return to_numpy(std::move(values));
  };
}

std::vector<std::string_view> bases_of(const Intervals& self) {
  std::vector<std::string_view> names;
  for (const Margin& margin : self.margins) names.push_back(name_of(margin.basis));
  return names;
}

void bind_intervals(nb::module_& module) {
  nb::class_<UncertaintyOptions>(module, "UncertaintyOptions")
      .def(nb::init<bool, double, bool, std::size_t, std::size_t, std::size_t, std::size_t,
                    Hyperparameters>());
  nb::class_<Intervals>(module, "Intervals")
      .def_ro("name", &Intervals::name)
      .def_ro("shape", &Intervals::shape)
      .def_prop_ro("estimate", of_margins(&Margin::estimate))
      .def_prop_ro("standard_error", of_margins(&Margin::standard_error))
      .def_prop_ro("lower", of_margins(&Margin::lower))
      .def_prop_ro("upper", of_margins(&Margin::upper))
      .def_prop_ro("r_hat", of_margins(&Margin::r_hat))
      .def_prop_ro("basis", bases_of)
      .def_prop_ro("draws", [](const Intervals& self) { return to_numpy(self.draws); });
  nb::class_<Uncertainty>(module, "Uncertainty")
      .def_ro("priors", &Uncertainty::priors)
      .def_ro("posterior", &Uncertainty::posterior)
      .def_ro("intervals", &Uncertainty::intervals);
}

nb::list as_list(const Data& data, std::vector<Path> paths) {
  nb::list list;
  for (Path& path : paths) {
    list.append(nb::make_tuple(data.per_row(std::move(path.states)), path.log_probability));
  }
  return list;
}

nb::list best_paths(const Hmm& model, const Data& data, std::size_t count, unsigned threads) {
  return as_list(data, data.run([&](const Sequences& sequences) {
    return model.best_paths(sequences, count, {threads});
  }));
}

nb::list sample_paths(const Hmm& model, const Data& data, std::size_t count, std::uint64_t seed,
                      unsigned threads) {
  return as_list(data, data.run([&](const Sequences& sequences) {
    return model.sample_paths(sequences, count, seed, {threads});
  }));
}

nb::object residuals(const Hmm& model, const Data& data, bool forecast, bool randomised,
                     std::uint64_t seed, unsigned threads) {
  return data.per_row(data.run([&](const Sequences& sequences) {
    return model.residuals(sequences, {forecast, randomised, seed}, {threads});
  }));
}

}  // namespace

void bind_uncertainty(nb::module_& module) {
  bind_intervals(module);
  module.def("best_paths", best_paths);
  module.def("sample_paths", sample_paths);
  module.def("residuals", residuals);
}

}  // namespace onegin::python
