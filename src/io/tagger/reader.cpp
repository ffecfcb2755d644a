#include "io/tagger/reader.hpp"

#include <algorithm>
#include <iterator>

#include "io/text.hpp"

namespace onegin::io {
namespace {

/// Enough that most words have been met before in it, and little enough to take a few dozen MB.
constexpr std::size_t words_in_passage = 1 << 18;
constexpr std::size_t conllu_fields = 10;

/// Takes what stands before the separator, and drops that too.
std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

bool is_conllu_id(std::string_view text) {
  return !text.empty() && is_digit(text[0]) && text.find_first_not_of("0123456789.-") == text.npos;
}

/// By the first line that cannot be a comment, which in the other format may be a word.
CorpusFormat format_of(std::string_view text) {
  while (!text.empty()) {
    std::string_view line = trimmed(take_until(text, '\n'));
    if (line.empty() || line.starts_with('#')) continue;
    const bool numbered = is_conllu_id(trimmed(take_until(line, '\t')));
    return numbered && line.find('\t') != line.npos ? CorpusFormat::conllu : CorpusFormat::tsv;
  }
  return CorpusFormat::tsv;
}

/// A word may hold a space, but not most words.
bool looks_like_prose(std::string_view text) {
  std::ptrdiff_t lead = 0;
  while (!text.empty()) {
    const std::string_view line = trimmed(take_until(text, '\n'));
    if (line.find('\t') != line.npos) return false;
    if (!line.empty()) lead += line.find(' ') != line.npos ? 1 : -1;
  }
  return lead > 0;
}

std::vector<std::string> take_all(std::vector<std::string>& texts) {
  std::vector<std::string> taken(std::move_iterator(texts.begin()),
                                 std::move_iterator(texts.end()));
  texts.clear();
  return taken;
}

}  // namespace

CorpusReader::CorpusReader(const std::string& path, const CorpusOptions& options, Keep keep)
    : source_(path, options.encoding),
      format_(options.format),
      column_(options.column),
      keep_(keep) {
  if (format_ != CorpusFormat::automatic) return;
  const std::string start = source_.peek_lines();
  format_ = format_of(start);
  if (keep != Keep::tags && looks_like_prose(start)) {
    fail(
        "{}: most lines hold spaces; give --format text if each is a sentence, or --format tsv if "
        "each is one word",
        source_.name());
  }
}

bool CorpusReader::next(Passage& passage) {
  passage = {};
  for (std::size_t words = 0; words < words_in_passage && read_sentence(passage);) {
    words += sentence_.words.size();
    passage.sentences.push_back({take_all(sentence_.words), take_all(sentence_.tags)});
  }
  return !passage.sentences.empty();
}

bool CorpusReader::read_sentence(Passage& passage) {
  for (std::string_view line; lines_.next(line);) {
    if (trimmed(line).empty()) {
      if (!sentence_.words.empty()) break;
    } else if (format_ == CorpusFormat::tsv) {
      add_tsv(line);
    } else if (format_ == CorpusFormat::conllu) {
      add_conllu(trimmed(line), passage);
    } else {
      add_text(line);
      break;
    }
  }
  if (sentence_.words.empty()) return false;
  if (!passage.frame.empty()) passage.frame += '\n';
  return true;
}

void CorpusReader::add_tsv(std::string_view line) {
  split(line);
  while (fields_.back().empty()) fields_.pop_back();
  if (fields_.size() > 2) {
    lines_.refuse("found {} fields, but expected a word and its tag, or the {} of CoNLL-U",
                  fields_.size(), conllu_fields);
  }
  add_word(fields_[0], fields_.size() == 2 ? fields_[1] : "");
}

void CorpusReader::add_conllu(std::string_view line, Passage& passage) {
  std::string_view tag = line.substr(line.size());
  if (!line.starts_with('#')) {
    split(line);
    if (fields_.size() != conllu_fields) {
      lines_.refuse("found {}, but CoNLL-U has {} with TABs between them",
                    counted(fields_.size(), "field"), conllu_fields);
    }
    if (!is_conllu_id(fields_[0]))
      lines_.refuse("{} is not the number of a word", in_quotes(fields_[0]));
    // A range is a multiword token and a decimal is an empty node. Neither is a word.
    if (fields_[0].find_first_of(".-") == line.npos) {
      if (fields_[0] == "1" && !sentence_.words.empty())
        lines_.refuse("a new sentence begins here, without a blank line before it");
      tag = fields_[column_ == TagColumn::upos ? 3 : 4];
      add_word(fields_[1], tag == "_" ? "" : tag);
      if (keep_ == Keep::frame)
        passage.holes.push_back(passage.frame.size() + (tag.data() - line.data()));
    }
  }
  if (keep_ != Keep::frame) return;
  passage.frame.append(line.data(), tag.data());
  passage.frame.append(tag.data() + tag.size(), line.data() + line.size()) += '\n';
}

void CorpusReader::add_text(std::string_view line) {
  for (line = trimmed(line); !line.empty();) add_word(take_word(line), "");
}

void CorpusReader::add_word(std::string_view word, std::string_view tag) {
  if (word.empty()) lines_.refuse("the word is missing");
  sentence_.words.emplace_back(word);
  if (keep_ != Keep::tags) return;
  if (tag.empty()) {
    const char* place = column_ == TagColumn::upos ? " in the UPOS column" : " in the XPOS column";
    lines_.refuse("the word {} has no tag{}", in_quotes(word),
                  format_ == CorpusFormat::conllu ? place : "; put a TAB and the tag after it");
  }
  sentence_.tags.emplace_back(tag);
}

void CorpusReader::split(std::string_view line) {
  fields_.clear();
  while (!line.empty()) fields_.push_back(trimmed(take_until(line, '\t')));
}

}  // namespace onegin::io
