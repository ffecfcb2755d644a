#include <memory>

#include "commands.hpp"
#include "common.hpp"
#include "onegin/model_file.hpp"
#include "onegin/write.hpp"

namespace onegin::cli {
namespace {

struct Sampling {
  std::string model_path;
  std::string output_path;
  std::string given_path;
  SampleOptions options{.steps = 0};

  void run() {
    const Hmm model = load(model_path);
    options.given = read_given(model, given_path);
    if (options.steps == 0)
      options.steps = given_path.empty() ? SampleOptions().steps : options.given.rows();
    Output output(output_path);
    write_sample(output, model, options);
    output.commit();
  }
};

}  // namespace

Command sample_command() {
  const auto sampling = std::make_shared<Sampling>();
  Command command{"sample",
                  "Simulate observations and their states",
                  "  onegin sample model.json --steps 1000 --seed 7 -o simulated.csv",
                  {model_argument(sampling->model_path), output_option(sampling->output_path),
                   text("--given", "FILE", sampling->given_path,
                        "A row of regressors and covariates for each step")},
                  [sampling] { sampling->run(); }};
  command.add("Options", sample_options(sampling->options));
  return command;
}

}  // namespace onegin::cli
