#include "command.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace onegin::cli {
namespace {

template <class Number>
bool parse(const std::string& text, Number& value) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size();
}

}  // namespace

void Command::add(const std::string& group, Options more) {
  for (Option& option : more) {
    option.group = group;
    options.push_back(std::move(option));
  }
}

std::size_t to_count(const std::string& text, std::size_t least) {
  std::size_t value = 0;
  if (!parse(text, value) || value < least) {
    throw UsageError(fmt::format("\"{}\" is not a whole number from {} up", text, least));
  }
  return value;
}

double to_number(const std::string& text) {
  double value = 0;
  if (!parse(text, value) || !std::isfinite(value))
    throw UsageError(fmt::format("\"{}\" is not a number", text));
  return value;
}

std::vector<double> to_numbers(const std::string& text) {
  std::vector<double> values;
  for (const std::string& item : split(text)) values.push_back(to_number(item));
  return values;
}

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> items;
  for (std::size_t first = 0; first <= text.size();) {
    const std::size_t end = std::min(text.find(separator, first), text.size());
    std::string item = text.substr(first, end - first);
    item.erase(0, item.find_first_not_of(' ')).erase(item.find_last_not_of(' ') + 1);
    if (item.empty()) throw UsageError(fmt::format("\"{}\" has an empty item", text));
    items.push_back(std::move(item));
    first = end + 1;
  }
  return items;
}

std::size_t to_choice(const std::string& text, const std::string& choices) {
  const std::vector<std::string> words = split(choices, '|');
  const auto found = std::find(words.begin(), words.end(), text);
  if (found == words.end()) throw UsageError(fmt::format("\"{}\" is not one of {}", text, choices));
  return found - words.begin();
}

Option flag(std::string names, bool& target, std::string help) {
  return {std::move(names), "", std::move(help), [&target](const std::string&) { target = true; }};
}

Option text(std::string names, std::string value, std::string& target, std::string help) {
  return {std::move(names), std::move(value), std::move(help),
          [&target](const std::string& given) { target = given; }};
}

Option list(std::string names, std::vector<std::string>& target, std::string help) {
  const auto set = [&target](const std::string& value) {
    for (std::string& item : split(value)) target.push_back(std::move(item));
  };
  return {std::move(names), "A,B", std::move(help), set, true};
}

Option optional_number(std::string names, std::optional<double>& target, std::string help) {
  return {std::move(names), "X", std::move(help),
          [&target](const std::string& value) { target = to_number(value); }};
}

Option number(std::string names, double& target, std::string help) {
  return {std::move(names), "X", std::move(help), [&target](const std::string& value) {
            target = to_number(value);
            if (target < 0) throw UsageError(value + " is negative");
          }};
}

}  // namespace onegin::cli
