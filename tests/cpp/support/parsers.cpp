#include "support/parsers.hpp"

#include <algorithm>
#include <stdexcept>

#include "onegin/onegin.hpp"

namespace onegin::testing {
namespace {

void require(bool holds, const char* claim) {
  if (!holds) throw std::logic_error(claim);
}

/// Goes on to the next way of reading a file if this one refuses it.
template <class Read>
void attempt(Read read) {
  try {
    read();
  } catch (const Error& error) {
    require(*error.what() != '\0', "an error has a message");
  }
}

/// Two states that take the columns "x" and "y" of the rows with one "id".
const Hmm& model_of_tables() {
  static const Hmm model = from_json(R"({
    "columns": ["x", {"name": "y", "symbols": ["a", "b"]}], "by": "id", "time": "date",
    "transitions": [[0.9, 0.1], [0.2, 0.8]],
    "emissions": {"family": "product", "parts": [
      {"family": "gaussian", "means": [[0], [1]], "variances": [[1], [2]]},
      {"family": "categorical", "probabilities": [[0.3, 0.7], [0.6, 0.4]]}]}})");
  return model;
}

void echo(const std::string& path, const Choices& choices, const ReadOptions& options) {
  RowTexts rows;
  const Dataset data(read_table({&path, 1}, choices, options, &rows), choices);
  const std::vector<State> states(data.sequences().rows());
  Output nowhere("/dev/null");
  write_states(nowhere, model_of_tables(), data, rows, {.states = states}, {1});
  SegmentWriter(nowhere, model_of_tables()).write(data, rows, states);
}

void table(const std::string& path) {
  const ReadOptions options{.format = Format::table, .threads = 1};
  attempt([&] { echo(path, {}, {.threads = 1}); });
  attempt([&] { echo(path, {.by = "id", .time = "date", .labels = "state"}, options); });
  attempt([&] { EdgeList(read_table({&path, 1}, {}, options), {}); });
  attempt([&] { const PairTable pairs(path, {}, options); });
  Streams streams(model_of_tables());
  Output nowhere("/dev/null");
  filter_table(
      nowhere, streams,
      {{path}, {.model = full_schema(streams.model())}, options, [](const std::string&) {}});
}

void symbols(const std::string& path) {
  attempt([&] { echo(path, {}, {.format = Format::fasta, .threads = 1}); });
  attempt([&] { echo(path, {}, {.format = Format::characters, .threads = 1}); });
  echo(path, {.by = "line"}, {.format = Format::words, .threads = 1});
}

void model(const std::string& path) {
  attempt([&] { Streams(model_of_tables()).load(path); });
  attempt([&] { LiveFit{OnlineFit(model_of_tables())}.load(path); });
  const AnyModel loaded = load_any(path);
  require(!summary(loaded).empty(), "a model has a summary");
  require(!to_json(loaded).empty(), "a model can be saved");
}

const Tagger& small_tagger() {
  static const Tagger tagger = Tagger::train(std::vector<Sentence>{
      {{"the", "can", "rusts"}, {"DET", "NOUN", "VERB"}}, {{"We", "can"}, {"PRON", "VERB"}}});
  return tagger;
}

void sentences(const std::string& path) {
  Output nowhere("/dev/null");
  attempt([&] { write_tagged(nowhere, small_tagger(), path, {}, true, {1}); });
  attempt([&] { write_tagged(nowhere, small_tagger(), path, {CorpusFormat::text}, false, {1}); });
  const std::vector<Sentence> tagged = read_tagged(path);
  const Tagger tagger = tagger_from_json(to_json(Tagger::train(tagged)));
  require(tagger.accuracy(tagged, {1}).unknown.words == 0, "a tagger knows its training words");
}

void alignments(const std::string& path) {
  attempt([&] { read_fasta(path); });
  attempt([&] { read_text_to_match(path); });
  for (const MultipleAlignment& alignment : read_alignments(path)) {
    require(!to_stockholm(alignment).empty(), "an alignment can be saved");
  }
}

void hmmer(const std::string& path) {
  const std::vector<Profile> profiles = load_profiles(path);
  for (const Profile& profile : profiles) require(!to_hmmer(profile).empty(), "it can be saved");
  const std::vector<NamedSequence> records = {{"one", "ACGTTGCA"}};
  search(profiles, records, {.max = true, .threads = 1});
}

void signal(const std::string& path) {
  const ConvolutionalCode code({07, 05});
  Output nowhere("/dev/null");
  attempt([&] { write_encoded(nowhere, code, {path, false, 4}); });
  attempt([&] { write_decoded(nowhere, code, {path, false}); });
  attempt([&] { write_decoded(nowhere, code, {path, true, 2}); });
  write_posteriors(nowhere, code, {path, true}, std::nullopt, {1});
}

}  // namespace

const std::map<std::string, Parser>& parsers() {
  static const std::map<std::string, Parser> all = {
      {"table", table},           {"symbols", symbols}, {"model", model},  {"sentences", sentences},
      {"alignments", alignments}, {"hmmer", hmmer},     {"signal", signal}};
  return all;
}

}  // namespace onegin::testing
