#include <algorithm>
#include <iterator>
#include <memory>

#include "commands.hpp"
#include "common.hpp"
#include "onegin/tagger_io.hpp"
#include "saving.hpp"

namespace onegin::cli {
namespace {

/// The settings of all three commands.
struct Tagging {
  std::vector<std::string> training_paths;
  std::string tagger_path;
  std::string path;
  std::string output_path;
  Saving saving;
  CorpusOptions corpus;
  Execution execution;
  bool conllu = false;
  bool json = false;
  bool quiet = false;

  void train() const {
    saving.check();
    std::vector<Sentence> sentences;
    for (const std::string& file : training_paths) {
      std::vector<Sentence> more = read_tagged(file, corpus);
      for (const std::string& warning : corpus_warnings(more)) warn(file, warning);
      std::move(more.begin(), more.end(), std::back_inserter(sentences));
    }
    const Tagger tagger = Tagger::train(sentences);
    saving.keep(tagger);
    saving.tell(summary(tagger));
  }

  void predict() const {
    const Tagger tagger = load();
    Output output(output_path);
    write_tagged(output, tagger, path, corpus, conllu, execution);
    output.commit();
  }

  void score() const {
    const TagAccuracy result = accuracy(load(), path, corpus, execution);
    write_file(output_path, json ? to_json(result) : summary(result));
    if (result.all().words > 0 && result.all().fraction() < 0.1) {
      warn(path, "hardly a tag is right; is it another set of tags, or the wrong column?");
    }
  }

  void warn(const std::string& file, const std::string& warning) const {
    if (!quiet) cli::warn((file == "-" ? "standard input" : file) + ": " + warning);
  }

  Tagger load() const {
    if (tagger_path == "-" && path == "-")
      throw UsageError("the tagger and the words cannot both come from standard input");
    return load_tagger(tagger_path);
  }

  /// `command` with the options that all three have.
  Command completed(Command command) {
    command.add("Options", {threads_option(execution.threads), quiet_option(quiet)});
    command.add("Files", {choice<CorpusFormat>("--format", "automatic|tsv|conllu|text",
                                               corpus.format, "text has a sentence on each line"),
                          choice<TagColumn>("--column", "upos|xpos", corpus.column,
                                            "Where CoNLL-U has the tag; by default upos"),
                          encoding_option(corpus.encoding)});
    return command;
  }
};

Command train_tagger_command() {
  const auto tagging = std::make_shared<Tagging>();
  const auto add_file = [tagging](const std::string& path) {
    tagging->training_paths.push_back(path);
  };
  return tagging->completed(
      {"train",
       "Learn a tagger from tagged sentences",
       "  onegin tag train train.tsv -o tagger.json\n"
       "  onegin tag train treebank.conllu --column xpos -o tagger.json",
       {{"DATA", "FILE...", "Word TAB tag with a blank line after each sentence, or CoNLL-U",
         add_file, true},
        tagging->saving.path_option()},
       [tagging] { tagging->train(); }});
}

Command predict_tags_command() {
  const auto tagging = std::make_shared<Tagging>();
  return tagging->completed(
      {"predict",
       "Tag each word",
       "  onegin tag predict tagger.json words.txt\n"
       "  onegin tag predict tagger.json treebank.conllu --conllu",
       {text("TAGGER", "FILE", tagging->tagger_path, "From onegin tag train"),
        text("DATA", "FILE", tagging->path, "A word on each line, or CoNLL-U; tags are ignored"),
        output_option(tagging->output_path),
        flag("--conllu", tagging->conllu, "Write CoNLL-U, keeping the input's other fields")},
       [tagging] { tagging->predict(); }});
}

Command score_tagger_command() {
  const auto tagging = std::make_shared<Tagging>();
  return tagging->completed(
      {"score",
       "Give the accuracy on known and unknown words",
       "  onegin tag score tagger.json test.tsv",
       {text("TAGGER", "FILE", tagging->tagger_path, "From onegin tag train"),
        text("DATA", "FILE", tagging->path, "Sentences with their right tags"),
        output_option(tagging->output_path),
        flag("--json", tagging->json, "One JSON object instead of the table")},
       [tagging] { tagging->score(); }});
}

}  // namespace

Command tag_command() {
  return {.name = "tag",
          .summary = "Part-of-speech tagging in any language",
          .examples =
              "  onegin tag train train.tsv -o tagger.json\n"
              "  onegin tag predict tagger.json words.txt",
          .commands = {train_tagger_command(), predict_tags_command(), score_tagger_command()}};
}

}  // namespace onegin::cli
