#include <fmt/core.h>
#include <sys/stat.h>

#include <cstdio>
#include <memory>

#include "commands.hpp"
#include "common.hpp"
#include "fit_options.hpp"
#include "onegin/output.hpp"
#include "onegin/report.hpp"
#include "onegin/summary.hpp"
#include "progress.hpp"
#include "report.hpp"
#include "saving.hpp"

namespace onegin::cli {
namespace {

struct Fitting {
  Input input;
  FitOptions options;
  std::string init_path;
  Saving saving;
  std::string report_path;
  std::optional<Dataset> data;  ///< Kept for a report.

  /// Beside the model unless it is given, or the model goes to no plain file.
  void place_checkpoint() {
    std::string& path = options.checkpoint;
    struct stat status {};
    const bool to_file = !saving.path.empty() && saving.path != "-" &&
                         (lstat(saving.path.c_str(), &status) != 0 || S_ISREG(status.st_mode));
    if (path.empty() && to_file) path = saving.path + ".checkpoint";
    if (path == "none") path.clear();
    if (path.empty()) return;
    Output::check(path);
    if (!input.quiet && stat(path.c_str(), &status) == 0)
      fmt::print(stderr, "onegin: resuming from {}\n", path);
  }

  FileFit train() {
    const ProgressLine line(input.quiet, options.progress);
    options.threads = input.reading.threads;
    if (report_path.empty()) return fit(input, std::move(options));
    input.choices.keep_times = true;
    FileFit result{fit(data.emplace(input.read()), std::move(options))};
    result.census.add(*data);
    return result;
  }

  void run() {
    if (report_path == "-")
      throw UsageError("--report needs a file, as the summary goes to standard output");
    if (!init_path.empty() && (!input.choices.family.empty() || !input.choices.families.empty())) {
      throw UsageError("the families are those of --init, so leave out --family");
    }
    saving.check();
    if (!report_path.empty()) Output::check(report_path);
    if (!init_path.empty()) options.init = input.follow(init_path);
    place_checkpoint();
    const auto [result, census] = train();
    input.warn(result.warnings);
    saving.keep(RecordedModel{result.model, record_of(result)});
    if (data) {
      write_file(report_path, report({result.model, *data, {}, input.execution()},
                                     {report_title(input), record_of(result), result.warnings}));
    }
    saving.tell(saving.json ? to_json(result) : summary(census) + summary(result));
  }
};

}  // namespace

Command fit_command() {
  const auto fitting = std::make_shared<Fitting>();
  Command command{
      "fit",
      "Find the best model of some data",
      "  onegin fit counts.csv --family poisson --states 3 -o model.json\n"
      "  onegin fit tracks.csv --by id --time date --columns step,angle --states 2..5\n"
      "  onegin fit new.csv --init model.json --frozen transitions -o adapted.json",
      {fitting->saving.path_option(),
       text("--report", "FILE", fitting->report_path, "Also draw the fit on an HTML page"),
       fitting->saving.json_option()},
      [fitting] { fitting->run(); }};
  add_fit_options(command, fitting->options, fitting->input.choices);
  command.add(
      "Training",
      {text("--init", "MODEL", fitting->init_path, "Train from this model instead of searching"),
       text("--checkpoint", "FILE|none", fitting->options.checkpoint,
            "Where a long fit keeps its work, to resume if run again; by default beside -o")});
  command.add("Options", {fitting->input.memory_option()});
  fitting->input.add_options(command);
  return command;
}

}  // namespace onegin::cli
