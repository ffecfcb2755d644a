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
  SampleOptions options;

  void run() const {
    const Hmm model = load(model_path);
    Output output(output_path);
    write_sample(output, model, options);
    output.commit();
  }
};

}  // namespace

Command sample_command() {
  const auto sampling = std::make_shared<Sampling>();
  SampleOptions& options = sampling->options;
  return {"sample",
          "Simulate observations and their states",
          "  onegin sample model.json --steps 1000 --seed 7 -o simulated.csv",
          {model_argument(sampling->model_path), output_option(sampling->output_path),
           count("--steps", options.steps, 1, "Of each sequence; by default 100"),
           count("--sequences", options.sequences, 1, "By default 1"),
           count("--seed", options.seed, 0, "By default 0, so runs repeat")},
          [sampling] { sampling->run(); }};
}

}  // namespace onegin::cli
