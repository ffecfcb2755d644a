// The C++ column of features.py, which names the folder of an input in ONEGIN_FEATURE_INPUT.

#include <benchmark/benchmark.h>

#include <cstdlib>
#include <fstream>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "onegin/onegin.hpp"

namespace onegin {
namespace {

using Timer = benchmark::State;

const char* const folder = std::getenv("ONEGIN_FEATURE_INPUT");

std::string data_file() { return std::string(folder) + "/data"; }
std::string model_file() { return std::string(folder) + "/model"; }

Table table(const Choices& choices = {}) { return read_table(std::vector{data_file()}, choices); }

template <class Work>
void repeat(Timer& timer, Work work) {
  while (timer.KeepRunning()) benchmark::DoNotOptimize(work());
}

template <class Function>
void add(const std::string& name, Function function) {
  benchmark::RegisterBenchmark(("features/" + name).c_str(), function)->MinTime(0.1);
}

template <class Work>
void add_method(const std::string& name, Work work) {
  add(name, [work](Timer& timer) {
    const Hmm model = load(model_file());
    const Choices choices{.model = full_schema(model)};
    const Dataset data(table(choices), choices);
    repeat(timer, [&] { return work(model, data.sequences()); });
  });
}

void add_fit(const std::string& name, const FitOptions& options, const Choices& choices = {}) {
  add(name, [=](Timer& timer) {
    const Dataset data(table(choices), choices);
    repeat(timer, [&] { return fit(data, options); });
  });
}

void add_inference() {
  using Model = const Hmm&;
  using Data = const Sequences&;
  add_method("score", [](Model model, Data data) { return model.log_likelihood(data); });
  add_method("Viterbi", [](Model model, Data data) { return model.viterbi(data); });
  add_method("posteriors", [](Model model, Data data) { return model.posteriors(data); });
  add_method("5 best paths", [](Model model, Data data) { return model.best_paths(data, 5); });
  add_method("5 sampled paths", [](Model model, Data data) { return model.sample_paths(data, 5); });
  add_method("residuals", [](Model model, Data data) { return model.residuals(data); });
  add_method("sample", [](Model model, Data data) { return model.sample(data.rows()); });
  add_method("filter", [](Model model, Data data) { return Stream(model).push(data); });
  add_method("report", [](Model model, Data data) { return report({model, data}); });
  add_method("forecast", [](Model model, Data data) {
    Stream stream(model);
    stream.push(data);
    return forecast(stream);
  });
  add_method("online update", [](Model model, Data data) {
    OnlineFit online(model);
    online.push(data);
    online.finish();
    return online.model();
  });
  add("score by id and date", [](Timer& timer) {
    const Hmm model = load(model_file());
    const Choices choices{.by = "id", .time = "day", .model = full_schema(model)};
    const Table rows = table(choices);
    repeat(timer, [&] { return model.log_likelihood(Dataset(rows, choices).sequences()); });
  });
}

void add_training() {
  add_fit("fit", {.states = 5});
  add_fit("choice of states", {});
  add_fit("fit symbols", {.states = 3}, {.family = "categorical"});
  add_fit("fit counts", {.states = 3}, {.family = "poisson"});
  add_fit("fit gamma", {.states = 3}, {.family = "gamma"});
  add_fit("fit mixtures",
          {.states = 3, .emissions = {.covariance = Covariance::diagonal, .mixtures = 4}});
  add_fit("fit missing values", {.states = 5});
  add_fit("variational", {.states = 5, .method = Method::variational});
  add_fit("Gibbs", {.states = 3, .method = Method::gibbs});
  add_fit("intervals", {.states = 2, .emissions = {.lags = 2}, .uncertainty = {.intervals = true}});
  add_fit("fit lags", {.states = 2, .emissions = {.lags = 2}});
  add_fit("fit covariates", {.states = 2}, {.covariates = {"x1"}});
  add_fit("fit durations", {.states = 3, .structure = {.durations = Durations::poisson}});
  add_fit("fit factorial", {.structure = {.factorial = 3}});
}

void add_chains() {
  add("chain fit", [](Timer& timer) {
    const Choices choices{.family = "categorical"};
    const Dataset data(table(choices), choices);
    repeat(timer, [&] { return fit_chain(data, {.order = 2}); });
  });
  add("PageRank", [](Timer& timer) {
    const EdgeList list(table(), {});
    repeat(timer, [&] { return pagerank(list.edges()); });
  });
}

void add_classifier() {
  add("classifier training", [](Timer& timer) {
    const Examples examples =
        read_examples(std::vector{data_file()}, {.choices = {.by = "id"}, .class_column = "word"});
    repeat(timer, [&] { return fit_classifier(examples); });
  });
  add("classify", [](Timer& timer) {
    const Classifier classifier = load_classifier(model_file());
    ExampleChoices choices;
    choices.follow(classifier);
    const Examples examples = read_examples(std::vector{data_file()}, choices);
    repeat(timer, [&] { return classifier.predict(examples.data.sequences()); });
  });
}

void add_texts() {
  add("tagger training", [](Timer& timer) {
    const std::vector<Sentence> sentences = read_tagged(data_file());
    repeat(timer, [&] { return Tagger::train(sentences); });
  });
  add("tag", [](Timer& timer) {
    const Tagger tagger = load_tagger(model_file());
    std::vector<Sentence> sentences = read_tagged(data_file());
    while (timer.KeepRunning()) tagger.tag(sentences);
  });
  add("profile build", [](Timer& timer) {
    const MultipleAlignment alignment = read_alignments(data_file()).front();
    repeat(timer, [&] { return build_profile(alignment); });
  });
  add("profile search", [](Timer& timer) {
    const std::vector<Profile> profiles = load_profiles(model_file());
    const std::vector<NamedSequence> sequences = read_fasta(data_file());
    repeat(timer, [&] { return search(profiles, sequences); });
  });
  add("decode a code", [](Timer& timer) {
    std::ifstream file(data_file());
    const std::vector<double> values(std::istream_iterator<double>(file), {});
    const ConvolutionalCode code({0171, 0133});
    repeat(timer, [&] { return code.decode(values); });
  });
  add("edit distances", [](Timer& timer) {
    const PairTable pairs(data_file());
    repeat(timer, [&] { return PairHmm().distances(pairs.pairs()); });
  });
}

[[maybe_unused]] const bool added = [] {
  if (folder == nullptr) return false;
  for (const auto part : {add_inference, add_training, add_chains, add_classifier, add_texts}) {
    part();
  }
  return true;
}();

}  // namespace
}  // namespace onegin
