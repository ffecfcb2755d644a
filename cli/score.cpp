#include "score.hpp"

#include <fmt/core.h>

#include <cmath>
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

void Score::write(const FileScore& result) const {
  const Census& census = result.census;
  const double total = result.log_likelihood;
  input.warn(census.warnings);

  Output output(output_path);
  if (as_json) {
    json::Members members = {{"log_likelihood", json::number(total)},
                             {"sequences", std::to_string(census.sequences)},
                             {"steps", std::to_string(census.steps)},
                             {"warnings", json::texts(census.warnings)}};
    if (per_sequence) {
      members.insert(members.end(), {{"ids", json::texts(result.ids)},
                                     {"log_likelihoods", json::numbers(result.log_likelihoods)}});
    }
    output.write(json::object(members) + '\n');
  } else if (per_sequence) {
    write_scores(output, result);
  } else {
    output.write(fmt::format("Log-likelihood  {:.6f}\n", total));
    if (std::isnormal(std::exp(total)))
      output.write(fmt::format("Likelihood      {:.6g}\n", std::exp(total)));
    output.write(fmt::format("Per step        {:.6f}\nSteps           {}\nSequences       {}\n",
                             total / static_cast<double>(census.steps), census.steps,
                             census.sequences));
  }
  output.commit();
}

Command score_command() {
  const auto score = std::make_shared<Score>();
  const auto run = [score] {
    const Hmm model = score->input.follow(score->model_path);
    score->write(onegin::score(model, score->input, score->per_sequence));
  };
  Command command{"score", "Give the log-likelihood of data under a model",
                  "  onegin score model.json data.csv\n"
                  "  onegin score model.json genes.fa --per-sequence",
                  score->options(), run};
  command.add("Options", {score->input.memory_option()});
  score->input.add_options(command);
  return command;
}

}  // namespace onegin::cli
