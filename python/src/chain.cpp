#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include "data.hpp"
#include "onegin/chain_io.hpp"
#include "saved.hpp"

namespace onegin::python {
namespace {

using States = std::vector<State>;

/// Binds a method that returns an array, and may take long.
template <class Result, class... Arguments>
auto as_array(Result (MarkovChain::*method)(Arguments...) const) {
  return [method](const MarkovChain& chain, Arguments... arguments) {
    return to_numpy(without_gil([&] { return (chain.*method)(arguments...); }));
  };
}

void construct(MarkovChain* self, const Array<double>& start, const Transitions& transitions,
               const Schema& schema) {
  new (self) MarkovChain(span_of(start), transitions, schema);
}

double log_likelihood(const MarkovChain& chain, const Data& data, unsigned threads) {
  return data.run([&](const Sequences& rows) { return chain.log_likelihood(rows, {threads}); });
}

nb::object log_likelihoods(const MarkovChain& chain, const Data& data, unsigned threads) {
  return to_numpy(
      data.run([&](const Sequences& rows) { return chain.log_likelihoods(rows, {threads}); }));
}

nb::object sample(const MarkovChain& chain, std::size_t steps, std::uint64_t seed,
                  const States& history) {
  return to_numpy(without_gil([&] { return chain.sample(steps, seed, history); }));
}

nb::object distribution(const MarkovChain& chain, const States& history, std::size_t steps) {
  return to_numpy(without_gil([&] { return chain.distribution(history, steps); }));
}

auto classes(const MarkovChain& chain) {
  std::vector<std::tuple<States, bool, std::size_t>> result;
  for (CommunicatingClass& one : chain.classes()) {
    result.emplace_back(std::move(one.states), one.closed, one.period);
  }
  return result;
}

template <class Passage>
nb::tuple as_pair(Passage passage) {
  return nb::make_tuple(to_numpy(std::move(passage.probabilities)),
                        to_numpy(std::move(passage.times)));
}

nb::tuple absorption(const MarkovChain& chain) {
  return as_pair(without_gil([&] { return chain.absorption(); }));
}

nb::tuple hitting(const MarkovChain& chain, const States& targets) {
  return as_pair(without_gil([&] { return chain.hitting(targets); }));
}

ChainFit fit_data(const Data& data, std::size_t least, std::size_t most, double smoothing,
                  Start start, double confidence, std::size_t states, unsigned threads) {
  const ChainOptions options{{least, most}, smoothing, start, confidence, states, {}, threads};
  if (data.dataset() != nullptr) {
    return without_gil([&] { return fit_chain(*data.dataset(), options); });
  }
  return data.run([&](const Sequences& rows) { return fit_chain(rows, options); });
}

auto candidates(const ChainFit& fit) {
  std::vector<std::tuple<std::size_t, double, double, double, double>> result;
  for (const OrderCandidate& tried : fit.candidates) {
    result.emplace_back(tried.order, tried.parameters, tried.log_likelihood, tried.aic, tried.bic);
  }
  return result;
}

auto estimates(const ChainFit& fit) {
  std::vector<std::tuple<States, State, double, double, double, double>> result;
  for (const MoveEstimate& move : fit.estimates) {
    result.emplace_back(fit.chain.contexts()[move.context].history, move.state, move.count,
                        move.probability, move.lower, move.upper);
  }
  return result;
}

nb::object rank(const Array<std::int32_t>& sources, const Array<std::int32_t>& targets,
                const Array<double>& weights, const Array<double>& teleport, double damping,
                double tolerance, unsigned threads) {
  const Edges edges{span_of(sources), span_of(targets), span_of(weights)};
  const RankOptions options{damping, tolerance, span_of(teleport), threads};
  return to_numpy(without_gil([&] { return pagerank(edges, options); }));
}

}  // namespace

void bind_chain(nb::module_& module) {
  saved_class(module, "MarkovChain", load_chain, chain_from_json)
      .def("__init__", construct)
      .def_prop_ro("states", &MarkovChain::states)
      .def_prop_ro("order", &MarkovChain::order)
      .def_prop_ro("schema", &MarkovChain::schema)
      .def("impose_on",
           [](const MarkovChain& self, Choices& choices) { choices.model = self.schema(); })
      .def("log_likelihood", log_likelihood)
      .def("log_likelihoods", log_likelihoods)
      .def("sample", sample)
      .def("distribution", distribution)
      .def("stationary_distributions", as_array(&MarkovChain::stationary_distributions))
      .def("stationary", as_array(&MarkovChain::stationary))
      .def("entropy_rate", &MarkovChain::entropy_rate, Released())
      .def("period", &MarkovChain::period, Released())
      .def("ergodic", &MarkovChain::ergodic, Released())
      .def("first_order", &MarkovChain::first_order, Released())
      .def("transitions", as_array(&MarkovChain::transitions))
      .def("classes", classes, Released())
      .def("to_dot", [](const MarkovChain& self) { return to_dot(self); })
      .def("absorption", absorption)
      .def("hitting", hitting)
      .def("expected_durations", as_array(&MarkovChain::expected_durations))
      .def("durations", as_array(&MarkovChain::durations))
      .def("states_named", [](const MarkovChain& self, const std::vector<std::string>& names) {
        return states_named(self, names);
      });
  nb::class_<ChainFit>(module, "ChainFit")
      .def_ro("chain", &ChainFit::chain, nb::rv_policy::copy)
      .def_ro("warnings", &ChainFit::warnings)
      .def("candidates", candidates)
      .def("estimates", estimates)
      .def("summary", [](const ChainFit& self) { return summary(self); });
  module.def("hidden_chain", hidden_chain);
  module.def("fit_chain", fit_data);
  module.def("pagerank", rank);
}

}  // namespace onegin::python
