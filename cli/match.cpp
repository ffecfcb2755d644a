#include <sys/stat.h>

#include <algorithm>
#include <memory>

#include "commands.hpp"
#include "common.hpp"
#include "onegin/match_io.hpp"
#include "progress.hpp"
#include "saving.hpp"

namespace onegin::cli {
namespace {

enum class Operands { automatic, strings, files };

bool names_a_file(const std::string& name) {
  struct stat status {};
  return stat(name.c_str(), &status) == 0 && !S_ISDIR(status.st_mode);
}

struct Matching {
  Input input;
  std::vector<std::string> operands;
  Operands kind = Operands::automatic;
  std::string model_path;
  Saving result;  ///< Only `--learn` puts a model there.
  EditCosts costs;
  bool costs_given = false;
  bool words = false;
  bool learn = false;
  bool posteriors = false;
  bool distance_only = false;
  double least = 0.01;
  MatchQuestions questions;
  PairFitOptions training;

  void run() {
    if ((costs_given ? 1 : 0) + (learn ? 1 : 0) + (model_path.empty() ? 0 : 1) > 1) {
      throw UsageError("give only one of the costs, --model and --learn");
    }
    questions.execution = input.execution();
    if (!learn && result.path.empty()) result.path.assign(1, '-');
    if (operands.size() == 2) return match_two();
    if (posteriors) throw UsageError("--posteriors takes two strings or files, not a table");
    if (operands[0] != "-" && !names_a_file(operands[0])) {
      throw Error(operands[0] + " is not a file; give two strings or files, or one table of pairs");
    }
    input.paths = operands;
    input.check_apart_from(model_path);
    const PairTable table(operands[0], input.choices.columns, input.reading);
    input.warn(table.warnings());
    learn ? learn_from(table) : match_all(table);
  }

  Tokens tokens() const { return words ? Tokens::words : Tokens::characters; }

  PairHmm model() const {
    if (model_path.empty()) return PairHmm(costs, tokens());
    PairHmm loaded = load_pair_hmm(model_path);
    if (words && loaded.tokens() != Tokens::words) {
      throw UsageError(model_path + " is a model of characters, so leave out --words");
    }
    return loaded;
  }

  bool operands_are_files() const {
    if (kind != Operands::automatic) return kind == Operands::files;
    const auto files = std::count_if(operands.begin(), operands.end(), names_a_file);
    const bool piped = std::count(operands.begin(), operands.end(), "-") == 1;
    if (files == 1 && !piped) {
      input.warn(std::vector<std::string>{
          "only one of the two names a file, so both are taken as strings; --as says which"});
    }
    return files == (piped ? 1 : 2);
  }

  void match_two() {
    if (learn) throw UsageError("--learn takes one table of pairs");
    if (operands_are_files()) {
      input.paths = operands;
      input.check_apart_from(model_path);
      for (std::string& text : operands) text = read_text_to_match(text, input.reading.encoding);
    }
    const TextPair pair(operands[0], operands[1]);
    questions.edits = !distance_only;
    if (posteriors) questions.posteriors = least;
    write_file(result.path, result.json ? match_json(model(), pair, questions)
                                        : summary(model(), pair, questions));
  }

  void match_all(const PairTable& table) const {
    if (result.json) return write_file(result.path, match_json(model(), table, questions));
    Output output(result.path);
    write_matches(output, model(), table, questions);
    output.commit();
  }

  void learn_from(const PairTable& table) {
    training.tokens = tokens();
    training.threads = input.reading.threads;
    result.check();
    const PairFit fit = [&] {
      const ProgressLine line(input.quiet, training.progress);
      return fit_pairs(table.pairs(), training);
    }();
    result.keep(fit.model);
    result.tell(result.json ? to_json(fit) : summary(fit));
  }

  Option cost(std::string names, double& target, std::string help) {
    Option option = number(std::move(names), target, std::move(help));
    option.set = [this, set = option.set](const std::string& value) {
      costs_given = true;
      set(value);
    };
    return option;
  }
};

/// Of the options for data, those that mean something for texts and tables of them.
void add_reading(Command& command, Input& input) {
  Command all;
  input.add_options(all);
  for (const Option& option : all.options) {
    for (const char* name : {"--threads", "-q,--quiet", "--encoding", "--delimiter", "--header"}) {
      if (option.names == name) command.options.push_back(option);
    }
  }
}

}  // namespace

Command match_command() {
  const auto match = std::make_shared<Matching>();
  const auto add_operand = [match](const std::string& text) { match->operands.push_back(text); };
  Command command{
      "match",
      "Align strings, give their edit distance, or learn the costs of edits",
      "  onegin match kitten sitting\n"
      "  onegin match reference.txt heard.txt --words\n"
      "  onegin match pairs.csv --learn -o costs.json\n"
      "  onegin match pairs.csv --model costs.json --total",
      {{"FIRST", "TEXT", "A string or a file; or, on its own, a table of pairs", add_operand},
       {.names = "SECOND",
        .value = "TEXT",
        .help = "Another string or file",
        .set = add_operand,
        .optional = true},
       choice<Operands>("--as", "automatic|strings|files", match->kind,
                        "By default FIRST and SECOND are files if both exist"),
       flag("--words", match->words, "Compare words instead of characters"),
       list("--columns", match->input.choices.columns, "The two columns of a wider table"),
       text("-o,--output", "FILE", match->result.path,
            "Write here instead of to standard output; with --learn, save the model here"),
       match->result.json_option()},
      [match] { match->run(); }};
  add_reading(command, match->input);
  command.add(
      "Answers",
      {flag("--distance", match->distance_only, "Leave out the alignment of one pair"),
       flag("--edits", match->questions.edits, "Add the alignment of each pair of a table"),
       flag("--total", match->questions.total, "Add the log-probability over all alignments"),
       flag("--posteriors", match->posteriors, "Add the symbols that are likely to pair"),
       number("--least", match->least, "The least posterior to list; by default 0.01")});
  EditCosts& costs = match->costs;
  command.add(
      "Costs (by default those of the Levenshtein distance)",
      {match->cost("--substitution", costs.substitution, "By default 1"),
       match->cost("--gap", costs.gap, "For each deleted or inserted symbol; by default 1"),
       match->cost("--gap-open", costs.gap_open, "For each run of them; by default 0"),
       match->cost("--odds", costs.odds,
                   "By which a unit of cost divides a probability; by default 20"),
       text("--model", "FILE", match->model_path, "Take the costs from a model file"),
       flag("--learn", match->learn, "Learn them from the table, and save the model with -o"),
       count("--max-iterations", match->training.max_iterations, 0, "By default 1000"),
       number("--tolerance", match->training.tolerance,
              "Of the log-likelihood per pair; by default 0.001")});
  return command;
}

}  // namespace onegin::cli
