#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "bindings.hpp"
#include "onegin/tagger_io.hpp"
#include "saved.hpp"

namespace onegin::python {
namespace {

using Texts = std::vector<std::string>;
using WordsAndTags = std::vector<std::pair<Texts, Texts>>;

std::vector<Sentence> sentences_of(WordsAndTags pairs) {
  std::vector<Sentence> sentences;
  for (auto& [words, tags] : pairs) sentences.push_back({std::move(words), std::move(tags)});
  return sentences;
}

WordsAndTags read_pairs(const std::string& path, CorpusFormat format, TagColumn column,
                        const std::string& encoding) {
  WordsAndTags pairs;
  for (auto& [words, tags] : read_tagged(path, {format, column, encoding}))
    pairs.emplace_back(std::move(words), std::move(tags));
  return pairs;
}

auto train_with_warnings(WordsAndTags pairs) {
  const std::vector<Sentence> sentences = sentences_of(std::move(pairs));
  return std::tuple{Tagger::train(sentences), corpus_warnings(sentences)};
}

std::vector<Texts> tag_all(const Tagger& tagger, std::vector<Texts> texts, unsigned threads) {
  std::vector<Sentence> sentences;
  for (Texts& words : texts) sentences.push_back({std::move(words)});
  tagger.tag(sentences, {threads});
  for (std::size_t index = 0; index < texts.size(); ++index)
    texts[index] = std::move(sentences[index].tags);
  return texts;
}

auto count_right(const Tagger& tagger, WordsAndTags pairs, unsigned threads) {
  const auto [known, unknown] = tagger.accuracy(sentences_of(std::move(pairs)), {threads});
  return std::tuple(known.words, known.right, unknown.words, unknown.right);
}

}  // namespace

void bind_tagger(nb::module_& module) {
  nb::module_ tagging = module.def_submodule("tagging");
  nb::enum_<CorpusFormat>(tagging, "CorpusFormat")
      .value("automatic", CorpusFormat::automatic)
      .value("tsv", CorpusFormat::tsv)
      .value("conllu", CorpusFormat::conllu);
  nb::enum_<TagColumn>(tagging, "TagColumn")
      .value("upos", TagColumn::upos)
      .value("xpos", TagColumn::xpos);
  saved_class(tagging, "Tagger", load_tagger, tagger_from_json)
      .def("tags", [](const Tagger& self) { return Texts(self.tags().begin(), self.tags().end()); })
      .def("knows", &Tagger::knows)
      .def("tag", tag_all, Released())
      .def("accuracy", count_right, Released())
      .def("score", [](const Tagger& self, Texts words, Texts tags) {
        return self.score({std::move(words), std::move(tags)});
      });
  tagging.def("train", train_with_warnings, Released());
  tagging.def("read", read_pairs, Released());
}

}  // namespace onegin::python
