#include <algorithm>
#include <iterator>

#include "base/dictionary.hpp"
#include "io/tagger/reader.hpp"
#include "io/text.hpp"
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

/// Whether the first word is called as a column of words is, and no other has its tag.
bool begins_with_header(std::span<const Sentence> sentences) {
  const auto& [words, tags] = sentences.front();
  if (words.empty() || tags.empty()) return false;
  const std::string name = io::name_key(words[0]);
  if (!name.starts_with("word") && !name.starts_with("token") && name != "form" && name != "text")
    return false;
  std::ptrdiff_t uses = 0;
  for (const Sentence& sentence : sentences) uses += std::ranges::count(sentence.tags, tags[0]);
  return uses == 1;
}

bool has_far_more_tags_than_words(std::span<const Sentence> sentences) {
  constexpr std::size_t enough_sentences = 1000;
  Dictionary words;
  Dictionary tags;
  for (const Sentence& sentence : sentences.first(std::min(sentences.size(), enough_sentences))) {
    for (const std::string& word : sentence.words) words.add(word);
    for (const std::string& tag : sentence.tags) tags.add(tag);
  }
  return tags.texts().size() > 2 * words.texts().size();
}

}  // namespace

std::vector<Sentence> read_tagged(const std::string& path, const CorpusOptions& options) {
  CorpusReader reader(path, options, CorpusReader::Keep::tags);
  std::vector<Sentence> sentences;
  for (Passage passage; reader.next(passage);)
    std::move(passage.sentences.begin(), passage.sentences.end(), std::back_inserter(sentences));
  return sentences;
}

std::vector<std::string> corpus_warnings(std::span<const Sentence> sentences) {
  constexpr std::size_t longest_sentence = 1000;
  std::vector<std::string> warnings;
  if (sentences.empty()) return warnings;
  const auto& [words, tags] = sentences.front();
  if (has_far_more_tags_than_words(sentences)) {
    warnings.emplace_back(
        "there are far more different tags than words; the word comes first, and then its tag");
  }
  if (begins_with_header(sentences)) {
    warnings.push_back(
        fmt::format("{} is taken for a word with the tag {}; if that is a header, remove it",
                    io::in_quotes(words[0]), io::in_quotes(tags[0])));
  }
  if (sentences.size() == 1 && words.size() > longest_sentence) {
    warnings.push_back(fmt::format(
        "all {} words are one sentence; in a file, a blank line ends each", words.size()));
  }
  return warnings;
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
