#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "onegin/output.hpp"
#include "onegin/tagger.hpp"

// Files of sentences, and the tagger's own. A path may be "-", and a file may be gzipped. An error
// names the file and the line.

namespace onegin {

enum class CorpusFormat {
  automatic,  ///< CoNLL-U if the first word's line is like one of that format.
  tsv,        ///< A word on each line, with or without a TAB and its tag.
  conllu,
  text,  ///< A sentence on each line, with spaces between its words.
};

/// The column of CoNLL-U that holds the tag.
enum class TagColumn { upos, xpos };

struct CorpusOptions {
  CorpusFormat format = CorpusFormat::automatic;
  TagColumn column = TagColumn::upos;
  std::string encoding;  ///< A name that iconv knows, or empty for UTF-8.
};

/// Throws Error at a word without a tag.
std::vector<Sentence> read_tagged(const std::string& path, const CorpusOptions& options = {});

/// Signs that a training text is not laid out as meant: swapped columns, a header, no sentences.
std::vector<std::string> corpus_warnings(std::span<const Sentence> sentences);

/// Tags a file of any size, whose own tags are ignored. It writes word, TAB and tag with a blank
/// line after each sentence or, if `conllu`, CoNLL-U. That keeps all else of an input in CoNLL-U.
void write_tagged(Output& output, const Tagger& tagger, const std::string& path,
                  const CorpusOptions& options = {}, bool conllu = false, Execution execution = {});

/// On a tagged file of any size.
TagAccuracy accuracy(const Tagger& tagger, const std::string& path,
                     const CorpusOptions& options = {}, Execution execution = {});

std::string summary(const TagAccuracy& accuracy);
std::string to_json(const TagAccuracy& accuracy);

std::string summary(const Tagger& tagger);
/// The model file, which loads again to the bit.
std::string to_json(const Tagger& tagger);
void save(const Tagger& tagger, const std::string& path);
/// `name` is for messages.
Tagger tagger_from_json(std::string_view text, const std::string& name = "the tagger");
Tagger load_tagger(const std::string& path);

}  // namespace onegin
