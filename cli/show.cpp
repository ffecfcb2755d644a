#include <memory>

#include "commands.hpp"
#include "common.hpp"
#include "onegin/any_model.hpp"
#include "onegin/output.hpp"

namespace onegin::cli {
namespace {

struct Show {
  std::string model_path;
  std::string output;
  bool dot = false;
  bool json = false;

  void run() const {
    if (dot && json) throw UsageError("give --dot or --json, not both");
    const AnyModel model = load_any(model_path);
    write_file(output, json ? to_json(model) : dot ? to_dot(model) : summary(model));
  }
};

}  // namespace

Command show_command() {
  const auto show = std::make_shared<Show>();
  return {"show",
          "Describe a model of any kind",
          "  onegin show model.json\n"
          "  onegin show model.json --dot | dot -Tsvg > model.svg",
          {model_argument(show->model_path), output_option(show->output),
           flag("--dot", show->dot, "The states and transitions for Graphviz"),
           flag("--json", show->json, "The model file, checked and with nothing left out")},
          [show] { show->run(); }};
}

}  // namespace onegin::cli
