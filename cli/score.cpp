#include "score.hpp"

#include <fmt/core.h>

#include <memory>

#include "commands.hpp"
#include "onegin/json.hpp"
#include "onegin/write.hpp"

namespace onegin::cli {

Options Score::options() {
  return {model_argument(model_path), output_option(output_path),
          flag("--per-sequence", per_sequence, "A row of CSV for each sequence"),
          flag("--json", as_json, "One JSON object instead")};
}

void Score::write(const Dataset& data, double total, std::span<const double> each,
                  std::span<const std::string> warnings) const {
  const Sequences sequences = data.sequences();
  input.warn(warnings);

  Output output(output_path);
  if (as_json) {
    json::Members members = {{"log_likelihood", json::number(total)},
                             {"sequences", std::to_string(sequences.count())},
                             {"steps", std::to_string(sequences.rows())},
                             {"warnings", json::texts(warnings)}};
    if (per_sequence) {
      members.insert(members.end(),
                     {{"ids", json::texts(data.ids())}, {"log_likelihoods", json::numbers(each)}});
    }
    output.write(json::object(members) + '\n');
  } else if (per_sequence) {
    write_scores(output, data, each);
  } else {
    output.write(fmt::format(
        "Log-likelihood  {:.6f}\nPer step        {:.6f}\nSteps           "
        "{}\nSequences       {}\n",
        total, total / static_cast<double>(sequences.rows()), sequences.rows(), sequences.count()));
  }
  output.commit();
}

Command score_command() {
  const auto score = std::make_shared<Score>();
  const auto run = [score] {
    const Hmm model = score->input.follow(score->model_path);
    score->report(model, [&](const Sequences& data) { model.viterbi(data); });
  };
  Command command{"score", "Give the log-likelihood of data under a model",
                  "  onegin score model.json data.csv\n"
                  "  onegin score model.json genes.fa --per-sequence",
                  score->options(), run};
  score->input.add_options(command);
  return command;
}

}  // namespace onegin::cli
