#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "io/lines.hpp"
#include "onegin/tagger_io.hpp"

namespace onegin::io {

/// Sentences that were read together.
struct Passage {
  std::vector<Sentence> sentences;
  /// If asked for, and the input is CoNLL-U: its lines with the tags cut out,
  std::string frame;
  std::vector<std::size_t> holes;  ///< and where each word's tag belongs.
};

/// Reads a file of sentences a passage at a time.
class CorpusReader {
 public:
  /// What is kept beside the words. Each word must have a tag if the tags are.
  enum class Keep { nothing, tags, frame };

  CorpusReader(const std::string& path, const CorpusOptions& options, Keep keep);

  /// False when nothing is left.
  bool next(Passage& passage);

 private:
  bool read_sentence(Passage& passage);
  void add_tsv(std::string_view line);
  void add_conllu(std::string_view line, Passage& passage);
  void add_text(std::string_view line);
  void add_word(std::string_view word, std::string_view tag);
  void split(std::string_view line);

  Source source_;
  Lines lines_{source_};
  CorpusFormat format_;
  TagColumn column_;
  Keep keep_;
  std::vector<std::string_view> fields_;
  Sentence sentence_;
};

}  // namespace onegin::io
