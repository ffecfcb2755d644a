#include "report.hpp"

#include <memory>

#include "commands.hpp"
#include "onegin/output.hpp"
#include "onegin/report.hpp"

namespace onegin::cli {
namespace {

struct Reporting {
  std::string model_path;
  std::string output;
  Input input;
  views::Selection selection;

  void run() {
    input.check_apart_from(model_path);
    Output::check(output);
    const RecordedModel fitted = load_recorded(model_path);
    input.choices.model = full_schema(fitted.model);
    input.choices.keep_times = true;
    const Dataset data = input.read();
    const ReportOptions options{report_title(input), fitted.record, data.warnings()};

    input.warn(options.warnings);
    write_file(output, report({fitted.model, data, selection, input.execution()}, options));
  }
};

}  // namespace

std::string report_title(const Input& input) {
  const std::string& path = input.paths.front();
  if (path == "-") return ReportOptions().title;
  return path.substr(path.rfind('/') + 1) + (input.paths.size() > 1 ? " and others" : "");
}

Command report_command() {
  const auto reporting = std::make_shared<Reporting>();
  Command command{
      "report",
      "Draw a model and its data on one HTML page",
      "  onegin report model.json data.csv -o report.html\n"
      "  onegin report model.json tracks.csv --draw step --sequences elk-115,elk-163 -o elk.html",
      {model_argument(reporting->model_path), output_option(reporting->output),
       list("--draw", reporting->selection.columns,
            "The columns to draw; by default the first six"),
       list("--sequences", reporting->selection.sequences,
            "The ids of the series to draw; by default the first four")},
      [reporting] { reporting->run(); }};
  reporting->input.add_options(command);
  return command;
}

}  // namespace onegin::cli
