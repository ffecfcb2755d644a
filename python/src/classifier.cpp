#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "arrays.hpp"
#include "observer.hpp"
#include "onegin/classifier_io.hpp"
#include "saved.hpp"

namespace onegin::python {
namespace {

using Texts = std::vector<std::string>;

/// Returns `work(sequences)`, with the GIL released and errors in the user's terms.
template <class Work>
auto on_examples(const Examples& examples, const Work& work) {
  const Dataset& data = examples.data;
  return without_gil([&] { return data.explaining([&] { return work(data.sequences()); }); });
}

Predictions predict_examples(const Classifier& classifier, const Examples& examples,
                             unsigned threads) {
  return on_examples(examples,
                     [&](const Sequences& data) { return classifier.predict(data, {threads}); });
}

nb::list words_as_tuples(const std::vector<Words>& sequences) {
  nb::list all;
  for (const Words& words : sequences) {
    nb::list own;
    for (const auto& [word, start, end] : words) own.append(nb::make_tuple(word, start, end));
    all.append(own);
  }
  return all;
}

nb::object features_of(const Audio& audio, const FrontEnd& front_end, std::size_t order) {
  return to_numpy(without_gil([&] {
    Deltas deltas{order};
    const Matrix rows = mfcc(audio, front_end);
    while (deltas.columns.size() < rows.columns()) deltas.columns.push_back(deltas.columns.size());
    return deltas.extend(Sequences(rows));
  }));
}

void bind_audio(nb::module_& module) {
  nb::class_<FrontEnd>(module, "FrontEnd")
      .def(nb::init<std::size_t, std::size_t, std::size_t, double, double>())
      .def("values", [](const FrontEnd& self) {
        return nb::make_tuple(self.rate, self.coefficients, self.filters, self.window, self.step);
      });
  module.def("read_wav", [](const std::string& path) {
    Audio audio = without_gil([&] { return read_wav(path); });
    return nb::make_tuple(to_numpy(std::move(audio.samples)), audio.rate);
  });
  module.def("mfcc", [](const Array<double>& samples, double rate, const FrontEnd& front_end,
                        std::size_t deltas) {
    return features_of({vector_of(samples), rate}, front_end, deltas);
  });
}

void bind_examples(nb::module_& module) {
  nb::class_<ExampleChoices>(module, "ExampleChoices")
      .def("__init__",
           [](ExampleChoices* self, const Choices& choices, std::string column,
              const FrontEnd& front_end, unsigned threads) {
             new (self) ExampleChoices{choices, {.threads = threads}, std::move(column), front_end};
           })
      .def("follow", &ExampleChoices::follow);
  nb::class_<Examples>(module, "Examples")
      .def_prop_ro("warnings", [](const Examples& self) { return self.data.warnings(); })
      .def("label", [](Examples& self, Texts names, const Array<State>& labels) {
        self.classes = {std::move(names), vector_of(labels)};
      });
  module.def("read", [](const Texts& paths, const ExampleChoices& choices) {
    return without_gil([&] { return read_examples(paths, choices); });
  });
  module.def("arrange", [](Table& table, ExampleChoices choices) {
    // An array comes divided, and cannot have the column that divided the model's data.
    if (!table.named && choices.choices.model) choices.choices.model->by.clear();
    return without_gil([&] { return arrange_examples(std::move(table), choices); });
  });
}

void bind_class_training(nb::module_& module) {
  nb::enum_<ClassPriors>(module, "Priors")
      .value("counted", ClassPriors::counted)
      .value("uniform", ClassPriors::uniform);
  nb::class_<ClassifierOptions>(module, "Options")
      .def(nb::init<>())
      .def_rw("topology", &ClassifierOptions::topology)
      .def_rw("states", &ClassifierOptions::states)
      .def_rw("covariance", &ClassifierOptions::covariance)
      .def_rw("mixtures", &ClassifierOptions::mixtures)
      .def_rw("deltas", &ClassifierOptions::deltas)
      .def_rw("floor", &ClassifierOptions::floor)
      .def_rw("lags", &ClassifierOptions::lags)
      .def_rw("priors", &ClassifierOptions::priors)
      .def_rw("seed", &ClassifierOptions::seed)
      .def_rw("threads", &ClassifierOptions::threads);
  module.def("fit", [](const Examples& examples, ClassifierOptions options) {
    options.progress = Observer(nb::none());
    return without_gil([&] {
      ClassifierFit fit = fit_classifier(examples, options);
      std::string report = to_json(fit);
      return std::pair(std::move(fit.classifier), std::move(report));
    });
  });
}

void bind_class_results(nb::class_<Classifier>& classifier) {
  classifier
      .def("predict",
           [](const Classifier& self, const Examples& examples, unsigned threads) {
             Predictions result = predict_examples(self, examples, threads);
             return nb::make_tuple(to_numpy(std::move(result.classes)),
                                   to_numpy(std::move(result.posteriors)),
                                   to_numpy(std::move(result.log_likelihoods)));
           })
      .def("confusion",
           [](const Classifier& self, const Examples& examples, unsigned threads) {
             Confusion confusion(self, examples.classes,
                                 predict_examples(self, examples, threads).classes);
             return to_numpy(std::move(confusion.counts));
           })
      .def(
          "recognise",
          [](const Classifier& self, const Examples& examples, std::optional<double> penalty,
             unsigned threads) {
            return words_as_tuples(on_examples(examples, [&](const Sequences& data) {
              return recognise(self, data, penalty, {threads});
            }));
          },
          nb::arg(), nb::arg().none(), nb::arg())
      .def("align", [](const Classifier& self, const Examples& examples,
                       const std::vector<Texts>& transcripts, unsigned threads) {
        return words_as_tuples(on_examples(examples, [&](const Sequences& data) {
          return align(self, data, transcripts, {threads});
        }));
      });
}

}  // namespace

void bind_classifier(nb::module_& module) {
  nb::module_ own = module.def_submodule("classify");
  bind_audio(own);
  bind_examples(own);
  bind_class_training(own);
  auto classifier = saved_class(own, "Classifier", load_classifier, classifier_from_json);
  classifier.def_prop_ro("names", &Classifier::names)
      .def_prop_ro("by", [](const Classifier& self) { return self.schema().by; })
      .def_prop_ro("front_end", [](const Classifier& self) { return self.input().front_end; })
      .def_prop_ro("takes_audio", &Classifier::takes_audio)
      .def("classes",
           [](const Classifier& self) {
             std::vector<std::pair<double, Hmm>> classes;
             for (const ClassModel& one : self.classes())
               classes.emplace_back(one.prior, one.model);
             return classes;
           })
      .def("__getstate__", [](const Classifier& self) { return to_json(self); })
      .def("__setstate__", [](Classifier& self, std::string_view text) {
        new (&self) Classifier(classifier_from_json(text));
      });
  bind_class_results(classifier);
}

}  // namespace onegin::python
