#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "arrays.hpp"
#include "base/fail.hpp"
#include "observer.hpp"
#include "onegin/match_io.hpp"
#include "saved.hpp"

namespace onegin::python {
namespace {

Tokens tokens_of(bool words) { return words ? Tokens::words : Tokens::characters; }

/// Borrows the UTF-8 of strings, which the tuples keep alive.
std::vector<TextPair> borrow_pairs(const nb::tuple& firsts, const nb::tuple& seconds) {
  const std::size_t count = firsts.size();
  if (count != seconds.size()) {
    fail("there are {} first texts but {} second ones", count, seconds.size());
  }
  const auto text = [](const nb::tuple& texts, std::size_t index) {
    PyObject* item = PyTuple_GET_ITEM(texts.ptr(), index);
    if (PyUnicode_Check(item) == 0) {
      fail("pair {} holds {}, which is not a string", index, nb::repr(item).c_str());
    }
    Py_ssize_t size = 0;
    const char* bytes = PyUnicode_AsUTF8AndSize(item, &size);
    if (bytes == nullptr) throw nb::python_error();
    return std::string_view(bytes, size);
  };
  std::vector<TextPair> pairs;
  pairs.reserve(count);
  for (std::size_t pair = 0; pair < count; ++pair) {
    pairs.emplace_back(text(firsts, pair), text(seconds, pair));
  }
  return pairs;
}

double to_python(double value) { return value; }

nb::object to_python(std::vector<double> values) { return to_numpy(std::move(values)); }

nb::tuple to_python(const PairAlignment& best) {
  return nb::make_tuple(best.distance, best.log_probability, best.edits);
}

nb::tuple to_python(const std::vector<PairAlignment>& alignments) {
  std::vector<double> distances;
  std::vector<double> log_probabilities;
  std::vector<std::string_view> edits;
  for (const PairAlignment& best : alignments) {
    distances.push_back(best.distance);
    log_probabilities.push_back(best.log_probability);
    edits.push_back(best.edits);
  }
  return nb::make_tuple(to_numpy(std::move(distances)), to_numpy(std::move(log_probabilities)),
                        edits);
}

/// Binds a method that takes many pairs.
template <class Result>
auto on_pairs(Result (PairHmm::*method)(std::span<const TextPair>, Execution) const) {
  return [method](const PairHmm& model, const nb::tuple& firsts, const nb::tuple& seconds,
                  unsigned threads) {
    const std::vector<TextPair> pairs = borrow_pairs(firsts, seconds);
    return to_python(without_gil([&] { return (model.*method)(pairs, {threads}); }));
  };
}

template <class Result>
auto on_pair(Result (PairHmm::*method)(std::string_view, std::string_view, Execution) const) {
  return [method](const PairHmm& model, std::string_view first, std::string_view second,
                  unsigned threads) {
    return to_python(without_gil([&] { return (model.*method)(first, second, {threads}); }));
  };
}

nb::tuple likely_pairs(const PairHmm& model, std::string_view first, std::string_view second,
                       double least, unsigned threads) {
  std::vector<std::int64_t> rows;
  std::vector<std::int64_t> columns;
  std::vector<double> probabilities;
  for (const SymbolPair& pair :
       without_gil([&] { return model.posteriors(first, second, least, {threads}); })) {
    rows.push_back(static_cast<std::int64_t>(pair.first));
    columns.push_back(static_cast<std::int64_t>(pair.second));
    probabilities.push_back(pair.probability);
  }
  return nb::make_tuple(to_numpy(std::move(rows)), to_numpy(std::move(columns)),
                        to_numpy(std::move(probabilities)));
}

nb::tuple learn_pairs(const nb::tuple& firsts, const nb::tuple& seconds, bool words,
                      std::size_t max_iterations, double tolerance, unsigned threads,
                      nb::handle report) {
  const std::vector<TextPair> pairs = borrow_pairs(firsts, seconds);
  const PairFitOptions options{tokens_of(words), max_iterations, tolerance, threads,
                               Observer(report)};
  PairFit fit = without_gil([&] { return fit_pairs(pairs, options); });
  return nb::make_tuple(fit.model, fit.log_likelihood, fit.converged, fit.iterations,
                        to_numpy(std::move(fit.history)));
}

}  // namespace

void bind_match(nb::module_& module) {
  nb::module_ match = module.def_submodule("match");
  saved_class(match, "PairHmm", load_pair_hmm, pair_hmm_from_json)
      .def("__init__",
           [](PairHmm* self, double substitution, double gap, double gap_open, double odds,
              std::size_t alphabet, bool words) {
             new (self) PairHmm({substitution, gap, gap_open, odds, alphabet}, tokens_of(words));
           })
      .def_prop_ro("words", [](const PairHmm& model) { return model.tokens() == Tokens::words; })
      .def("distance", on_pair(&PairHmm::distance))
      .def("align", on_pair(&PairHmm::align))
      .def("log_probability", on_pair(&PairHmm::log_probability))
      .def("posteriors", likely_pairs)
      .def("distances", on_pairs(&PairHmm::distances))
      .def("alignments", on_pairs(&PairHmm::alignments))
      .def("log_probabilities", on_pairs(&PairHmm::log_probabilities));
  match.def("split", [](std::string_view text, bool words) {
    return split_symbols(text, tokens_of(words));
  });
  match.def("draw", [](std::string_view first, std::string_view second, bool words,
                       std::string_view edits) {
    return draw_alignment({first, second}, tokens_of(words), edits);
  });
  match.def("fit", learn_pairs, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
            nb::arg().none());
}

}  // namespace onegin::python
