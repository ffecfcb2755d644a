#include <CLI/CLI.hpp>
#include <filesystem>

#include "command.hpp"
#include "onegin/output.hpp"

namespace onegin::cli {
namespace {

void add_option(CLI::App& app, const Option& option) {
  const auto set = [&option](const CLI::results_t& values) {
    try {
      for (const std::string& value : values) option.set(value);
    } catch (const UsageError& error) {
      throw UsageError(option.names.substr(option.names.find(',') + 1) + ": " + error.what());
    }
    return true;
  };
  if (option.value.empty()) {
    app.add_flag_callback(
           option.names, [&option] { option.set(""); }, option.help)
        ->group(option.group);
    return;
  }
  CLI::Option* added = app.add_option(option.names, set, option.help);
  added->group(option.group);
  if (option.repeats) added->take_all();
  if (added->get_positional()) {
    added->required(!option.optional);
    if (option.repeats) added->expected(1, -1)->allow_extra_args();
  }
  added->option_text(option.value);
}

void declare(CLI::App& app, const Command& command) {
  app.footer("Examples:\n" + command.examples + "\n");
  for (const Option& option : command.options) add_option(app, option);
  for (const Command& inner : command.commands) {
    declare(*app.add_subcommand(inner.name, inner.summary)->group("Commands"), inner);
  }
  app.require_subcommand(0, 1);
}

/// What was typed for those of these options that the command has.
std::vector<std::string> values_of(const CLI::App& app, std::initializer_list<const char*> names) {
  std::vector<std::string> values;
  for (const char* name : names) {
    if (const CLI::Option* option = app.get_option_no_throw(name))
      values.insert(values.end(), option->results().begin(), option->results().end());
  }
  return values;
}

/// A model may be replaced by its successor, but data cannot be made again.
void protect_data(const CLI::App& app) {
  for (const std::string& output : values_of(app, {"--output", "--report"})) {
    std::error_code absent;
    if (output == "-" || !std::filesystem::is_regular_file(output, absent)) continue;
    for (const std::string& data :
         values_of(app, {"DATA", "FASTA", "ALIGNMENT", "FIRST", "SECOND"})) {
      if (std::filesystem::equivalent(output, data, absent))
        throw UsageError("writing " + output + " would replace the data; name another file");
    }
  }
}

void run(const CLI::App& app, const Command& command) {
  protect_data(app);
  if (command.run) return command.run();
  for (const Command& inner : command.commands) {
    if (app.got_subcommand(inner.name)) return run(*app.get_subcommand(inner.name), inner);
  }
  throw UsageError("name a command\n\n" + app.help());
}

}  // namespace

void dispatch(const Command& root, int argc, const char* const* argv) {
  CLI::App app(root.summary, root.name);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.set_version_flag("--version", "onegin " ONEGIN_VERSION);
  declare(app, root);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    std::ostringstream help;
    app.exit(request, help);
    return write_file("-", help.str());
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  run(app, root);
}

}  // namespace onegin::cli
