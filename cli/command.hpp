#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

// Commands as plain data. Only parser.cpp knows the library that parses them.

namespace onegin::cli {

/// Options that are malformed or do not go together: exit status 2.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Option {
  std::string names;  ///< "-o,--output", or a word in capitals for a positional argument.
  std::string value;  ///< What the help shows for the value; empty for a flag.
  std::string help;
  /// Called with each value as it was typed. Throws UsageError with the cause.
  std::function<void(const std::string&)> set;
  bool repeats = false;
  std::string group = "Options";
  bool optional = false;  ///< Of a positional argument.
};

using Options = std::vector<Option>;

/// The options set what `run` then reads, so both hold on to the same settings.
struct Command {
  std::string name;
  std::string summary;
  std::string examples;
  Options options;
  std::function<void()> run;
  std::vector<Command> commands;  ///< In place of `run`, as in `onegin chain fit`.

  void add(const std::string& group, Options more);
};

/// Parses the arguments and runs the command that they name, or prints the help that they ask for.
void dispatch(const Command& root, int argc, const char* const* argv);

// Values. Each throws UsageError for a text of another kind.

std::size_t to_count(const std::string& text, std::size_t least = 0);
double to_number(const std::string& text);
std::vector<double> to_numbers(const std::string& text);
std::vector<std::string> split(const std::string& text, char separator = ',');
/// The position of `text` among the words of `choices`, which are written as "full|diagonal".
std::size_t to_choice(const std::string& text, const std::string& choices);

// Options of the usual kinds.

Option flag(std::string names, bool& target, std::string help);
Option text(std::string names, std::string value, std::string& target, std::string help);
Option list(std::string names, std::vector<std::string>& target, std::string help);
/// Not negative.
Option number(std::string names, double& target, std::string help);

/// Of any sign.
Option optional_number(std::string names, std::optional<double>& target, std::string help);

template <class Count>
Option count(std::string names, Count& target, std::size_t least, std::string help) {
  return {std::move(names), "N", std::move(help), [&target, least](const std::string& value) {
            const std::size_t parsed = to_count(value, least);
            if (!std::in_range<Count>(parsed)) throw UsageError(value + " is too large");
            target = static_cast<Count>(parsed);
          }};
}

/// `choices` are in the order of the enumeration.
template <class Enumeration, class Target>
Option choice(std::string names, const std::string& choices, Target& target, std::string help) {
  return {std::move(names), choices, std::move(help), [&target, choices](const std::string& value) {
            target = static_cast<Enumeration>(to_choice(value, choices));
          }};
}

}  // namespace onegin::cli
