#include "onegin/fit.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "data.hpp"
#include "observer.hpp"
#include "onegin/summary.hpp"
#include "pieces.hpp"

namespace onegin::python {
namespace {

Fit fit_data(const Data& data, FitOptions options, nb::handle report) {
  options.progress = Observer(report);
  if (data.dataset() != nullptr) return without_gil([&] { return fit(*data.dataset(), options); });
  return data.run([&](const Sequences& sequences) { return fit(sequences, options); });
}

Fit fit_files(const Files& files, FitOptions options, nb::handle report) {
  options.progress = Observer(report);
  return without_gil([&] { return fit(files, options).fit; });
}

Fit fit_corpus(const RemoteCorpus& corpus, FitOptions options, nb::handle report) {
  options.progress = Observer(report);
  return without_gil([&] { return corpus.train(options); });
}

void bind_choices(nb::module_& module) {
  nb::enum_<Covariance>(module, "Covariance")
      .value("full", Covariance::full)
      .value("diagonal", Covariance::diagonal)
      .value("tied", Covariance::tied)
      .value("spherical", Covariance::spherical);
  nb::enum_<Slopes>(module, "Slopes")
      .value("switching", Slopes::switching)
      .value("shared", Slopes::shared);
  nb::enum_<Start>(module, "Start")
      .value("smoothed", Start::smoothed)
      .value("free", Start::free)
      .value("stationary", Start::stationary)
      .value("uniform", Start::uniform);
  nb::enum_<Topology>(module, "Topology")
      .value("ergodic", Topology::ergodic)
      .value("left_right", Topology::left_right);
  nb::enum_<Method>(module, "Method")
      .value("em", Method::em)
      .value("viterbi", Method::viterbi)
      .value("variational", Method::variational)
      .value("gibbs", Method::gibbs);
  nb::enum_<Criterion>(module, "Criterion")
      .value("bic", Criterion::bic)
      .value("aic", Criterion::aic)
      .value("icl", Criterion::icl)
      .value("held_out", Criterion::held_out);
}

void bind_options(nb::module_& module) {
  nb::class_<StateRange>(module, "StateRange").def(nb::init<std::size_t, std::size_t>());
  nb::class_<EmissionShape>(module, "EmissionShape")
      .def_rw("families", &EmissionShape::families)
      .def_rw("covariance", &EmissionShape::covariance)
      .def_rw("slopes", &EmissionShape::slopes)
      .def_rw("lags", &EmissionShape::lags)
      .def_rw("mixtures", &EmissionShape::mixtures);
  nb::class_<FitOptions>(module, "FitOptions")
      .def(nb::init<>())
      .def_rw("states", &FitOptions::states)
      .def_rw("criterion", &FitOptions::criterion)
      .def_rw("emissions", &FitOptions::emissions)
      .def_rw("start", &FitOptions::start)
      .def_rw("topology", &FitOptions::topology)
      .def_rw("skips", &FitOptions::skips)
      .def_prop_rw(
          "allowed", [](const FitOptions& self) { return to_numpy(self.allowed); },
          [](FitOptions& self, const Grid& allowed) { self.allowed = matrix_of(allowed); })
      .def_rw("tied", &FitOptions::tied)
      .def_rw("structure", &FitOptions::structure)
      .def_rw("method", &FitOptions::method)
      .def_rw("init", &FitOptions::init, nb::arg().none())
      .def_rw("estimation", &FitOptions::estimation)
      .def_rw("relevance", &FitOptions::relevance)
      .def_rw("textbook", &FitOptions::textbook)
      .def_rw("effort", &FitOptions::effort)
      .def_rw("max_iterations", &FitOptions::max_iterations)
      .def_rw("tolerance", &FitOptions::tolerance)
      .def_rw("uncertainty", &FitOptions::uncertainty)
      .def_rw("checkpoint", &FitOptions::checkpoint)
      .def_rw("seed", &FitOptions::seed)
      .def_rw("threads", &FitOptions::threads);
}

void bind_results(nb::module_& module) {
  nb::class_<Candidate>(module, "Candidate")
      .def_ro("states", &Candidate::states)
      .def_ro("parameters", &Candidate::parameters)
      .def_ro("log_likelihood", &Candidate::log_likelihood)
      .def_ro("aic", &Candidate::aic)
      .def_ro("bic", &Candidate::bic)
      .def_ro("score", &Candidate::score)
      .def_ro("collapsed", &Candidate::collapsed);
  nb::class_<Fit>(module, "Fit")
      .def_ro("model", &Fit::model, nb::rv_policy::copy)
      .def_ro("log_likelihood", &Fit::log_likelihood)
      .def_ro("parameters", &Fit::parameters)
      .def_ro("aic", &Fit::aic)
      .def_ro("bic", &Fit::bic)
      .def_ro("converged", &Fit::converged)
      .def_ro("iterations", &Fit::iterations)
      .def_ro("history", &Fit::history)
      .def_ro("shares", &Fit::shares)
      .def_ro("starts", &Fit::starts)
      .def_ro("agreeing_starts", &Fit::agreeing_starts)
      .def_ro("candidates", &Fit::candidates)
      .def_ro("uncertainty", &Fit::uncertainty)
      .def_ro("warnings", &Fit::warnings)
      .def_prop_ro("summary", [](const Fit& self) { return summary(self); });
}

}  // namespace

void bind_fit(nb::module_& module) {
  bind_choices(module);
  bind_options(module);
  bind_results(module);
  module.def("fit", fit_data, nb::arg(), nb::arg(), nb::arg().none());
  module.def("fit", fit_files, nb::arg(), nb::arg(), nb::arg().none());
  module.def("fit", fit_corpus, nb::arg(), nb::arg(), nb::arg().none());
}

}  // namespace onegin::python
