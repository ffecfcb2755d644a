#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "arrays.hpp"
#include "onegin/builder.hpp"
#include "onegin/fit.hpp"

namespace onegin::python {
namespace {

struct StructureHandle {
  StructurePtr structure;
};

using Pieces = std::vector<std::tuple<std::string, Hmm, double>>;

std::vector<Piece> pieces_of(const Pieces& given) {
  std::vector<Piece> pieces;
  for (const auto& [name, model, weight] : given) pieces.push_back({name, model, weight});
  return pieces;
}

Hmm build(const std::vector<std::string>& states, const std::vector<std::string>& silent,
          const std::vector<std::tuple<std::string, double>>& start,
          const std::vector<std::tuple<std::string, std::string, double>>& moves,
          const EmissionsHandle& emissions, const Schema& schema) {
  Builder builder;
  for (const std::string& name : states) builder.state(name);
  for (const std::string& name : silent) builder.silent(name);
  for (const auto& [name, probability] : start) builder.start(name, probability);
  for (const auto& [from, to, probability] : moves) builder.move(from, to, probability);
  return builder.build(emissions.emissions, schema);
}

void bind_builder(nb::module_& module) {
  module.def("build", build);
  module.def("in_series", [](const Pieces& pieces) { return in_series(pieces_of(pieces)); });
  module.def("in_parallel", [](const Pieces& pieces) { return in_parallel(pieces_of(pieces)); });
  module.def("in_loop", in_loop);
  module.def("with_end", [](const Hmm& model, const Array<double>& probabilities) {
    return with_end(model, vector_of(probabilities));
  });
}

void bind_shape(nb::module_& module) {
  nb::enum_<Durations>(module, "Durations")
      .value("geometric", Durations::geometric)
      .value("poisson", Durations::poisson)
      .value("negative_binomial", Durations::negative_binomial)
      .value("free", Durations::free);
  nb::enum_<MeanAdjusted>(module, "MeanAdjusted")
      .value("no", MeanAdjusted::no)
      .value("shared", MeanAdjusted::shared)
      .value("switching", MeanAdjusted::switching);
  nb::class_<StructureShape>(module, "StructureShape")
      .def_rw("order", &StructureShape::order)
      .def_rw("durations", &StructureShape::durations)
      .def_rw("max_duration", &StructureShape::max_duration)
      .def_rw("mean_adjusted", &StructureShape::mean_adjusted)
      .def_rw("factorial", &StructureShape::factorial)
      .def_rw("coupled", &StructureShape::coupled)
      .def_rw("parents", &StructureShape::parents);
}

}  // namespace

void bind_structure(nb::module_& module) {
  nb::class_<StructureHandle>(module, "Structure")
      .def("describe", [](const StructureHandle& self) { return self.structure->describe(); })
      .def("transitions_at", [](const StructureHandle& self, const Array<double>& covariates) {
        return to_numpy(transitions_at(*self.structure, vector_of(covariates)));
      });
  module.def("make_structure", [](const Description& description) {
    return StructureHandle{make_structure(description)};
  });
  module.def("structure_of", [](const Hmm& model) {
    return model.structure() ? nb::cast(StructureHandle{model.structure()}) : nb::none();
  });
  module.def("structured", [](const StructureHandle& structure, const EmissionsHandle& emissions,
                              const Schema& schema) {
    return Hmm(structure.structure, emissions.emissions, schema);
  });
  module.def("additive_gaussian", [](const std::vector<Grid>& tables, const Grid& covariance) {
    std::vector<Matrix> contributions;
    for (const Grid& table : tables) contributions.push_back(matrix_of(table));
    return EmissionsHandle{additive_gaussian(contributions, matrix_of(covariance))};
  });
  module.def("separate_emissions", [](const std::vector<EmissionsHandle>& handles) {
    std::vector<EmissionsPtr> parts;
    for (const EmissionsHandle& handle : handles) parts.push_back(handle.emissions);
    return EmissionsHandle{separate_emissions(parts)};
  });
  bind_builder(module);
  bind_shape(module);
}

}  // namespace onegin::python
