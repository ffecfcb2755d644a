#include <algorithm>
#include <array>
#include <memory>
#include <sstream>

#include "commands.hpp"
#include "onegin/output.hpp"

namespace onegin::cli {
namespace {

constexpr const char* shell_names = "bash|zsh|fish";

/// Each asks the command itself what may come next, and offers files when there is no answer.
constexpr std::array shell_scripts = {
    R"sh(_onegin() { mapfile -t COMPREPLY < <("$1" completion --line "${COMP_LINE:0:COMP_POINT}"); }
complete -o default -F _onegin onegin
)sh",
    R"sh(_onegin() { compadd -- ${(f)"$($words[1] completion --line "$words[1,CURRENT]")"} || _files }
compdef _onegin onegin
)sh",
    R"sh(complete -c onegin -a '(onegin completion --line (commandline -cp))'
)sh"};

/// The words of a value that is written as "full|diagonal".
std::vector<std::string> choices_of(const Option& option) {
  if (option.value.find('|') == std::string::npos || option.value.starts_with("FILE")) return {};
  return split(option.value, '|');
}

std::vector<std::string> words_after(const Command& command, const std::string& previous,
                                     const std::string& begun) {
  std::vector<std::string> words;
  for (const Command& inner : command.commands) words.push_back(inner.name);
  if (begun.starts_with('-')) words = {"--help"};
  for (const Option& option : command.options) {
    for (const std::string& name : split(option.names)) {
      if (name == previous && !option.value.empty()) return choices_of(option);
      if (begun.starts_with('-') && name.starts_with("--")) words.push_back(name);
    }
  }
  return words;
}

/// A line for each way to finish the last word.
std::string completions(const Command& root, const std::string& line) {
  const std::string begun = line.substr(line.rfind(' ') + 1);
  std::istringstream finished(line.substr(0, line.size() - begun.size()));
  const Command* command = &root;
  std::string previous;
  while (finished >> previous) {
    const auto inner = std::find_if(command->commands.begin(), command->commands.end(),
                                    [&](const Command& other) { return other.name == previous; });
    if (inner != command->commands.end()) command = &*inner;
  }
  std::string lines;
  for (const std::string& word : words_after(*command, previous, begun)) {
    if (word.starts_with(begun)) lines += word + '\n';
  }
  return lines;
}

struct Completion {
  std::string shell;
  std::string line;

  void run(const Command& root) const {
    if (shell.empty() == line.empty()) throw UsageError("name a shell: bash, zsh or fish");
    write_file("-", line.empty() ? shell_scripts.at(to_choice(shell, shell_names))
                                 : completions(root, line));
  }
};

}  // namespace

Command completion_command(const Command& root) {
  const auto completion = std::make_shared<Completion>();
  Option shell = text("SHELL", shell_names, completion->shell, "The shell to print it for");
  shell.optional = true;
  return {"completion",
          "Print the script that completes commands and options in a shell",
          "  source <(onegin completion bash)\n"
          "  onegin completion fish | source",
          {shell, text("--line", "TEXT", completion->line,
                       "Instead, list the ways to finish the last word of this line")},
          [completion, &root] { completion->run(root); }};
}

}  // namespace onegin::cli
