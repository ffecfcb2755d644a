#include <fmt/core.h>

#include <cmath>
#include <memory>

#include "commands.hpp"
#include "common.hpp"
#include "onegin/json.hpp"
#include "onegin/write.hpp"

namespace onegin::cli {
namespace {

/// The data's own, and where a sequence of probability zero fails.
std::vector<std::string> warnings_for(const Hmm& model, const Dataset& data, double total) {
  std::vector<std::string> warnings = data.warnings();
  try {
    if (std::isinf(total)) data.explaining([&] { return model.viterbi(data.sequences()); });
  } catch (const ImpossibleSequence& error) {
    warnings.emplace_back(error.what());
  }
  return warnings;
}

struct Score {
  std::string model_path;
  std::string output_path;
  Input input;
  bool per_sequence = false;
  bool as_json = false;

  void run() {
    const Hmm model = input.follow(model_path);
    const Dataset data = input.read();
    const Sequences sequences = data.sequences();
    const double total =
        data.explaining([&] { return model.log_likelihood(sequences, input.execution()); });
    const std::vector<double> each =
        per_sequence ? model.log_likelihoods(sequences, input.execution()) : std::vector<double>();
    const std::vector<std::string> warnings = warnings_for(model, data, total);
    input.warn(warnings);

    Output output(output_path);
    if (as_json) {
      json::Members members = {{"log_likelihood", json::number(total)},
                               {"sequences", std::to_string(sequences.count())},
                               {"steps", std::to_string(sequences.rows())},
                               {"warnings", json::texts(warnings)}};
      if (per_sequence) {
        members.insert(members.end(), {{"ids", json::texts(data.ids())},
                                       {"log_likelihoods", json::numbers(each)}});
      }
      output.write(json::object(members) + '\n');
    } else if (per_sequence) {
      write_scores(output, data, each);
    } else {
      output.write(
          fmt::format("Log-likelihood  {:.6f}\nPer step        {:.6f}\nSteps           "
                      "{}\nSequences       {}\n",
                      total, total / static_cast<double>(sequences.rows()), sequences.rows(),
                      sequences.count()));
    }
    output.commit();
  }
};

}  // namespace

Command score_command() {
  const auto score = std::make_shared<Score>();
  Command command{"score",
                  "Give the log-likelihood of data under a model",
                  "  onegin score model.json data.csv\n"
                  "  onegin score model.json genes.fa --per-sequence",
                  {model_argument(score->model_path), output_option(score->output_path),
                   flag("--per-sequence", score->per_sequence, "A row of CSV for each sequence"),
                   flag("--json", score->as_json, "One JSON object instead")},
                  [score] { score->run(); }};
  score->input.add_options(command);
  return command;
}

}  // namespace onegin::cli
