#include "onegin/hmm.hpp"

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "base/fail.hpp"
#include "data.hpp"
#include "onegin/summary.hpp"

namespace onegin::python {
namespace {

template <class Result>
using Method = Result (Hmm::*)(const Sequences&, Execution) const;

/// Binds an inference method; `convert` makes a Python object of its result.
template <class Result, class Convert>
auto inference(Method<Result> method, Convert convert) {
  return [method, convert](const Hmm& model, const Data& data, int threads) {
    if (threads < 0) fail("threads is {}; give a number from 1 up, or 0 for every core", threads);
    return convert(data, data.run([&](const Sequences& sequences) {
      return (model.*method)(sequences, {.threads = static_cast<unsigned>(threads)});
    }));
  };
}

constexpr auto as_it_is = [](const Data& /*data*/, auto result) { return result; };
constexpr auto as_array = [](const Data& /*data*/, auto result) {
  return to_numpy(std::move(result));
};
constexpr auto as_rows = [](const Data& data, Matrix rows) {
  return data.per_row(std::move(rows));
};
constexpr auto as_path = [](const Data& data, Path path) {
  return nb::make_tuple(data.per_row(std::move(path.states)), path.log_probability);
};
constexpr auto as_expectations = [](const Data& data, Expectations result) {
  return nb::make_tuple(data.per_row(std::move(result.posteriors)), std::move(result.statistics));
};

double log_probability(const Hmm& model, const Data& data, const Array<State>& states) {
  const std::vector<State> path = data.per_step(states);
  return data.run(
      [&](const Sequences& sequences) { return model.log_probability(sequences, path); });
}

nb::tuple sample(const Hmm& model, std::size_t steps, std::uint64_t seed, const Grid& given) {
  Sample drawn = without_gil([&] { return model.sample(steps, seed, matrix_of(given)); });
  return nb::make_tuple(to_numpy(std::move(drawn.observations)), to_numpy(std::move(drawn.states)));
}

void construct(Hmm* self, const Array<double>& start, const Transitions& transitions,
               const EmissionsHandle& emissions, const Schema& schema) {
  new (self) Hmm(vector_of(start), transitions, emissions.emissions, schema);
}

void bind_schema(nb::module_& module) {
  nb::class_<Column>(module, "Column")
      .def(nb::init<std::string, std::vector<std::string>>())
      .def_ro("name", &Column::name)
      .def_ro("symbols", &Column::symbols);
  nb::class_<Schema>(module, "Schema")
      .def(nb::init<std::vector<std::string>, std::vector<Column>, std::string, std::string>())
      .def_ro("states", &Schema::states)
      .def_ro("silent", &Schema::silent)
      .def_ro("columns", &Schema::columns)
      .def_ro("by", &Schema::by)
      .def_ro("time", &Schema::time);
}

}  // namespace

void bind_hmm(nb::module_& module) {
  bind_schema(module);
  nb::class_<Hmm>(module, "Hmm")
      .def("__init__", construct)
      .def_prop_ro("states", &Hmm::states)
      .def_prop_ro("columns", &Hmm::columns)
      .def_prop_ro("exact", &Hmm::exact)
      .def_prop_ro("chain_sizes", &Hmm::chain_sizes)
      .def_prop_ro("start", [](const Hmm& self) { return read_only(self.start()); })
      .def_prop_ro("transitions", [](const Hmm& self) { return self.transitions(); })
      .def_prop_ro("emissions", [](const Hmm& self) { return EmissionsHandle{self.emissions()}; })
      .def_prop_ro("given_columns", &Hmm::given_columns)
      .def_prop_ro("schema", &Hmm::schema)
      .def("log_likelihood", inference(&Hmm::log_likelihood, as_it_is))
      .def("log_likelihoods", inference(&Hmm::log_likelihoods, as_array))
      .def("filter", inference(&Hmm::filter, as_rows))
      .def("posteriors", inference(&Hmm::posteriors, as_rows))
      .def("chain_posteriors", inference(&Hmm::chain_posteriors, as_rows))
      .def("pair_posteriors", inference(&Hmm::pair_posteriors, as_array))
      .def("viterbi", inference(&Hmm::viterbi, as_path))
      .def("posterior_path", inference(&Hmm::posterior_path, as_path))
      .def("statistics", inference(&Hmm::statistics, as_it_is))
      .def("expectations", inference(&Hmm::expectations, as_expectations))
      .def("log_probability", log_probability)
      .def("sample", sample)
      .def("reestimate", &Hmm::reestimate, Released());
  module.def("to_dot", to_dot);
}

}  // namespace onegin::python
