#include <memory>

#include "commands.hpp"
#include "common.hpp"
#include "onegin/streams.hpp"

namespace onegin::cli {
namespace {

struct Forecasting {
  std::string model_path;
  std::string output_path;
  std::string given_path;
  Input input;
  ForecastOptions options;

  void set_quantiles(const std::string& value) {
    options.quantiles = to_numbers(value);
    for (const double level : options.quantiles) {
      if (level <= 0 || level >= 1) throw UsageError("give probabilities between 0 and 1");
    }
  }

  void run() {
    const Hmm model = input.follow(model_path);
    options.given = read_given(model, given_path);
    const Dataset data = input.read();
    input.warn(data.warnings());
    Output output(output_path);
    write_forecasts(output, model, data, options);
    output.commit();
  }
};

}  // namespace

Command forecast_command() {
  const auto self = std::make_shared<Forecasting>();
  Command command{"forecast",
                  "Predict the states and observations after the last row of each sequence",
                  "  onegin forecast model.json data.csv --steps 10 --quantiles 0.1,0.5,0.9",
                  {model_argument(self->model_path),
                   output_option(self->output_path),
                   count("--steps", self->options.steps, 1, "By default 10"),
                   {"--quantiles", "P,...", "By default 0.05,0.5,0.95",
                    [self](const std::string& value) { self->set_quantiles(value); }},
                   text("--given", "FILE", self->given_path,
                        "The regressors and covariates of each step ahead"),
                   count("--draws", self->options.draws, 1,
                         "Paths to simulate for a model with lags or regressors; by default 20000"),
                   count("--seed", self->options.seed, 0, "By default 0, so runs repeat")},
                  [self] { self->run(); }};
  self->input.add_options(command);
  return command;
}

}  // namespace onegin::cli
