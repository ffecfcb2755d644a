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

  void read_given(const Hmm& model) {
    const std::size_t count = model.expansion().emissions->regressors();
    if ((count > 0) == given_path.empty()) {
      throw UsageError("give --given for a model with regressors or covariates, and for no other");
    }
    if (count == 0) return;
    const std::vector<Column> columns = full_schema(model).columns;
    Input input{.paths = {given_path}};
    input.choices.model = {.columns = {columns.end() - static_cast<int>(count), columns.end()}};
    const Dataset data = input.read();
    input.warn(data.warnings());
    const Sequences rows = data.sequences();
    options.given = Matrix::unset(rows.rows(), count);
    for (std::size_t cell = 0; cell < rows.rows() * count; ++cell) {
      options.given.values()[cell] = rows.value(cell / count, cell % count);
    }
  }

  void run() {
    const Hmm model = load(model_path);
    read_given(model);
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
