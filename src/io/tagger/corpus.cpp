#include <algorithm>
#include <iterator>

#include "io/tagger/reader.hpp"
#include "onegin/tagger_io.hpp"

namespace onegin {
namespace {

using io::CorpusReader;
using io::Passage;

/// `append(text, position from 1, word, tag)` adds the line of one word.
template <class Append>
std::string word_lines(const Passage& passage, Append append) {
  std::string text;
  for (const auto& [words, tags] : passage.sentences) {
    for (std::size_t step = 0; step < words.size(); ++step)
      append(text, step + 1, words[step], tags[step]);
    text += '\n';
  }
  return text;
}

std::string as_tsv(const Passage& passage) {
  return word_lines(passage, [](std::string& text, auto, const auto& word, const auto& tag) {
    (text.append(word) += '\t').append(tag) += '\n';
  });
}

std::string as_new_conllu(const Passage& passage, TagColumn column) {
  return word_lines(passage, [&](std::string& text, auto id, const auto& word, const auto& tag) {
    text += fmt::format("{}\t{}\t_\t{}\t_\t_\t_\t_\t_\n", id, word,
                        column == TagColumn::upos ? tag + "\t_" : "_\t" + tag);
  });
}

std::string in_frame(const Passage& passage) {
  std::string text;
  std::size_t done = 0;
  auto hole = passage.holes.begin();
  for (const Sentence& sentence : passage.sentences) {
    for (const std::string& tag : sentence.tags) {
      text.append(passage.frame, done, *hole - done) += tag;
      done = *hole++;
    }
  }
  return text.append(passage.frame, done);
}

}  // namespace

std::vector<Sentence> read_tagged(const std::string& path, const CorpusOptions& options) {
  CorpusReader reader(path, options, CorpusReader::Keep::tags);
  std::vector<Sentence> sentences;
  for (Passage passage; reader.next(passage);)
    std::move(passage.sentences.begin(), passage.sentences.end(), std::back_inserter(sentences));
  return sentences;
}

void write_tagged(Output& output, const Tagger& tagger, const std::string& path,
                  const CorpusOptions& options, bool conllu, Execution execution) {
  CorpusReader reader(path, options,
                      conllu ? CorpusReader::Keep::frame : CorpusReader::Keep::nothing);
  for (Passage passage; reader.next(passage);) {
    tagger.tag(passage.sentences, execution);
    if (!conllu) {
      output.write(as_tsv(passage));
    } else {
      output.write(passage.holes.empty() ? as_new_conllu(passage, options.column)
                                         : in_frame(passage));
    }
  }
}

TagAccuracy accuracy(const Tagger& tagger, const std::string& path, const CorpusOptions& options,
                     Execution execution) {
  CorpusReader reader(path, options, CorpusReader::Keep::tags);
  TagAccuracy total;
  for (Passage passage; reader.next(passage);)
    total = tagger.accuracy(passage.sentences, execution, total);
  return total;
}

}  // namespace onegin
