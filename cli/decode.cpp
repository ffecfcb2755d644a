#include <memory>

#include "commands.hpp"
#include "common.hpp"
#include "onegin/write.hpp"

namespace onegin::cli {
namespace {

enum class Algorithm { viterbi, posterior };

struct Decode {
  std::string model_path;
  std::string output_path;
  Input input;
  Algorithm algorithm = Algorithm::viterbi;
  bool posteriors = false;
  bool segments = false;

  void run() {
    if (posteriors && segments) throw UsageError("give --posteriors or --segments, not both");
    const Hmm model = input.follow(model_path);
    RowTexts rows;
    const Dataset data = input.read(&rows);
    const Sequences sequences = data.sequences();
    const Execution execution = input.execution();
    const Path path = data.explaining([&] {
      return algorithm == Algorithm::viterbi ? model.viterbi(sequences, execution)
                                             : model.posterior_path(sequences, execution);
    });
    const Matrix probabilities = posteriors ? model.posteriors(sequences, execution) : Matrix();
    input.warn(data.warnings());

    Output output(output_path);
    if (segments) {
      write_segments(output, model, data, rows, path.states);
    } else {
      write_states(output, model, data, rows, {path.states, posteriors ? &probabilities : nullptr},
                   execution);
    }
    output.commit();
  }
};

}  // namespace

Command decode_command() {
  const auto decode = std::make_shared<Decode>();
  Command command{
      "decode",
      "Find the hidden state of each row",
      "  onegin decode model.json data.csv --posteriors -o states.csv\n"
      "  onegin decode model.json genome.fa.gz --segments",
      {model_argument(decode->model_path), output_option(decode->output_path),
       flag("--posteriors", decode->posteriors,
            "Add each state's probability, given the whole sequence"),
       flag("--segments", decode->segments, "A row for each run of one state instead"),
       choice<Algorithm>("--algorithm", "viterbi|posterior", decode->algorithm,
                         "The likeliest path (the default), or each row's likeliest state")},
      [decode] { decode->run(); }};
  decode->input.add_options(command);
  return command;
}

}  // namespace onegin::cli
