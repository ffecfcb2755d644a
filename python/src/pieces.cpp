#include "pieces.hpp"

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "data.hpp"
#include "io/dataset/named_fit.hpp"
#include "onegin/files.hpp"

namespace onegin::python {
namespace {

/// As plain values, which can travel between processes.
nb::tuple survey(const Data& data) {
  const Dataset& piece = *data.dataset();
  const Sequences steps = piece.sequences();
  const Interval interval = piece.schema().interval;
  return nb::make_tuple(piece.families(), static_cast<int>(interval.unit), interval.size,
                        steps.rows(), weighted_rows(steps, piece.position().last),
                        without_gil([&] { return fingerprint(steps); }));
}

Schema with_interval(Schema schema, int unit, double size) {
  schema.interval = {static_cast<Interval::Unit>(unit), size};
  return schema;
}

nb::tuple excerpt_of(const Data& data, std::size_t corpus_rows) {
  CorpusExcerpt excerpt;
  excerpt.add(data.dataset()->sequences(), corpus_rows);
  return nb::make_tuple(to_numpy(std::move(excerpt.values)), excerpt.lengths, excerpt.labels);
}

void set_excerpt(RemoteCorpus& corpus, const Array<double>& values,
                 std::vector<std::size_t> lengths, std::vector<State> labels) {
  corpus.excerpt = {corpus.schema.columns.size(), vector_of(values), std::move(lengths),
                    std::move(labels)};
}

nb::tuple score_files(const Hmm& model, const Files& files) {
  const FileScore result = without_gil([&] { return score(model, files); });
  return nb::make_tuple(result.log_likelihood, result.census.warnings);
}

Files files_at(const std::string& path, const Choices& choices, unsigned threads) {
  return {{path}, choices, {.threads = threads}};
}

}  // namespace

double RemoteCorpus::log_likelihood(const Hmm& model, Execution /*execution*/) const {
  const WithGil held;
  return nb::cast<double>(passes.attr("log_likelihood")(Hmm(model)));
}

Statistics RemoteCorpus::statistics(const Hmm& model, Execution /*execution*/) const {
  const WithGil held;
  return nb::cast<Statistics>(passes.attr("statistics")(Hmm(model)));
}

Fit RemoteCorpus::train(const FitOptions& options) const {
  FitOptions unplaced = options;
  unplaced.place = [](std::size_t /*row*/) { return "one row"; };
  return io::named_fit(schema, families, warnings, unplaced, [this](const FitOptions& named) {
    return fit(*this, excerpt.sequences(), named);
  });
}

void bind_pieces(nb::module_& module) {
  nb::class_<Cuts>(module, "Cuts")
      .def(nb::init<std::vector<double>, std::vector<double>>())
      .def_ro("reached", &Cuts::reached)
      .def_ro("returned", &Cuts::returned);
  nb::class_<RemoteCorpus>(module, "Corpus")
      .def(nb::init<>())
      .def_rw("passes", &RemoteCorpus::passes)
      .def_rw("rows", &RemoteCorpus::weighted_rows)
      .def_rw("fingerprint", &RemoteCorpus::hash)
      .def_rw("schema", &RemoteCorpus::schema)
      .def_rw("families", &RemoteCorpus::families)
      .def_rw("warnings", &RemoteCorpus::warnings)
      .def("set_excerpt", set_excerpt);
  const nb::class_<Files> opaque_files(module, "Files");

  module.def("files", files_at);
  module.def("score_files", score_files);
  module.def("unknown_cut", unknown_cut);
  module.def("as_piece", &Data::as_piece, nb::keep_alive<0, 2>());
  module.def("schema_of", [](const Data& data) { return data.dataset()->schema(); });
  module.def("with_interval", with_interval);
  module.def("survey", survey);
  module.def("excerpt_of", excerpt_of);
}

}  // namespace onegin::python
