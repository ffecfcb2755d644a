#include <limits>
#include <memory>

#include "commands.hpp"
#include "common.hpp"
#include "onegin/chain_io.hpp"
#include "onegin/summary.hpp"
#include "saving.hpp"
#include "score.hpp"

namespace onegin::cli {
namespace {

OrderRange to_orders(const std::string& value) {
  if (value == "auto") return OrderRange::automatic();
  const std::size_t dots = value.find("..");
  const std::size_t least = to_count(value.substr(0, dots));
  return {least, dots == std::string::npos ? least : to_count(value.substr(dots + 2), least)};
}

Option fraction(std::string names, double& target, std::string help) {
  return {std::move(names), "X", std::move(help), [&target](const std::string& value) {
            target = to_number(value);
            if (target < 0 || target >= 1) throw UsageError(value + " is not from 0 to below 1");
          }};
}

struct Counting {
  Input input;
  ChainOptions options;
  Saving saving;

  void run() {
    saving.check();
    input.choices.family = "categorical";
    options.threads = input.reading.threads;
    const Dataset data = input.read();
    Census census;
    census.add(data);
    const ChainFit result = fit_chain(data, options);
    input.warn(result.warnings);
    saving.keep(result.chain);
    saving.tell(saving.json ? to_json(result) : summary(census) + summary(result));
  }
};

Command count_command() {
  const auto counting = std::make_shared<Counting>();
  ChainOptions& options = counting->options;
  Command command{
      "fit",
      "Estimate a chain by counting",
      "  onegin chain fit weather.csv -o chain.json\n"
      "  onegin chain fit visits.csv --by user --columns page --order auto --smoothing 0.5",
      {counting->saving.path_option(),
       counting->saving.json_option(),
       {"--order", "N|N..M|auto",
        "Earlier states that matter; by default 1. BIC chooses in a range",
        [&options](const std::string& value) { options.order = to_orders(value); }},
       number("--smoothing", options.smoothing, "Added to every count; by default 0"),
       choice<Start>("--start", "smoothed|free|stationary|uniform", options.start,
                     "The first state's distribution; by default smoothed"),
       fraction("--confidence", options.confidence, "Of the intervals; by default 0.95")},
      [counting] { counting->run(); }};
  counting->input.add_options(command, {"--labels"});
  return command;
}

Command chain_score_command() {
  const auto score = std::make_shared<Score>();
  const auto run = [score] {
    score->input.check_apart_from(score->model_path);
    const MarkovChain chain = load_chain(score->model_path);
    score->input.choices.model = chain.schema();
    score->report(chain, [&](const Sequences& data) { chain.require_possible(data); });
  };
  Command command{"score", "Give the log-likelihood of sequences under a chain",
                  "  onegin chain score chain.json weather.csv", score->options(), run};
  score->input.add_options(command, {"--labels"});
  return command;
}

struct Walking {
  std::string model_path;
  std::string output_path;
  SampleOptions options;
  std::vector<std::string> history;

  void run() const {
    const MarkovChain chain = load_chain(model_path);
    const std::vector<State> states = states_named(chain, history);
    Output output(output_path);
    write_sample(output, chain, options, states);
    output.commit();
  }
};

Command walk_command() {
  const auto walking = std::make_shared<Walking>();
  Command command{
      "sample",
      "Simulate a chain",
      "  onegin chain sample chain.json --steps 1000 --history sun",
      {model_argument(walking->model_path), output_option(walking->output_path),
       list("--history", walking->history, "The states to continue from, oldest first")},
      [walking] { walking->run(); }};
  command.add("Options", sample_options(walking->options));
  return command;
}

struct Analysing {
  std::string model_path;
  std::string output_path;
  ChainQuestions questions;
  std::vector<std::string> targets;
  bool first_order = false;
  bool dot = false;
  bool json = false;

  void run() {
    if (dot && json) throw UsageError("give --dot or --json, not both");
    MarkovChain chain = load_chain(model_path);
    if (first_order) chain = chain.first_order();
    if (dot) return write_file(output_path, to_dot(chain));
    questions.targets = states_named(chain, targets);
    write_file(output_path, json ? analysis_json(chain, questions) : summary(chain, questions));
  }
};

Command analyse_command() {
  const auto show = std::make_shared<Analysing>();
  return {
      "show",
      "Describe a chain, or the hidden chain of an HMM, and its long run",
      "  onegin chain show chain.json --targets rain --steps 7\n"
      "  onegin chain show hmm.json --json",
      {model_argument(show->model_path), output_option(show->output_path),
       list("--targets", show->targets, "Add the chance and the time to reach these states"),
       count("--steps", show->questions.steps, 1, "Add the transitions over this many steps"),
       count("--durations", show->questions.durations, 1,
             "Add the probabilities of visits up to this length"),
       flag("--first-order", show->first_order, "Take the contexts of a higher order as states"),
       flag("--dot", show->dot, "The states and transitions for Graphviz"),
       flag("--json", show->json, "One JSON object, with nothing abridged")},
      [show] { show->run(); }};
}

struct Ranking {
  Input input;
  RankOptions options;
  std::string output_path;
  std::size_t top = std::numeric_limits<std::size_t>::max();

  void run() {
    input.reading.format = Format::table;
    options.threads = input.reading.threads;
    const EdgeList list(read_table(input.paths, input.choices, input.reading), input.choices);
    input.warn(list.warnings());
    Output output(output_path);
    write_ranks(output, list, pagerank(list.edges(), options), top);
    output.commit();
  }
};

Command rank_command() {
  const auto ranking = std::make_shared<Ranking>();
  Command command{"rank",
                  "Give the PageRank of each node of an edge list",
                  "  onegin chain rank links.csv --top 10\n"
                  "  onegin chain rank flights.csv --columns origin,destination --weights seats",
                  {},
                  [ranking] { ranking->run(); }};
  ranking->input.add_options(command, {"--columns", "--by", "--time", "--gaps", "--labels",
                                       "--weights", "--format", "--dates"});
  Choices& choices = ranking->input.choices;
  command.add(
      "Options",
      {output_option(ranking->output_path),
       list("--columns", choices.columns, "The source and the target; by default the first two"),
       text("--weights", "COLUMN", choices.weights, "The weight of each edge"),
       flag("--text-ids", ranking->input.reading.all_text,
            "Keep every digit of ids that look like numbers"),
       fraction("--damping", ranking->options.damping, "By default 0.85"),
       number("--tolerance", ranking->options.tolerance, "Of all ranks together; by default 1e-10"),
       count("--top", ranking->top, 1, "Only this many of the highest")});
  return command;
}

}  // namespace

Command chain_command() {
  return {.name = "chain",
          .summary = "Markov chains whose states are observed, and PageRank",
          .examples =
              "  onegin chain fit weather.csv -o chain.json\n"
              "  onegin chain show chain.json",
          .commands = {count_command(), chain_score_command(), walk_command(), analyse_command(),
                       rank_command()}};
}

}  // namespace onegin::cli
