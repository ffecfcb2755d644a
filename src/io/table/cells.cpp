#include "io/table/cells.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <initializer_list>
#include <string>

#include "io/text.hpp"

namespace onegin::io {
namespace {

using Marks = std::initializer_list<std::string_view>;

bool is_one_of(std::string_view cell, Marks marks) {
  return std::find(marks.begin(), marks.end(), cell) != marks.end();
}

bool drop_prefix(std::string_view& text, Marks marks) {
  const auto* found = std::find_if(marks.begin(), marks.end(),
                                   [&](std::string_view mark) { return text.starts_with(mark); });
  if (found != marks.end()) text.remove_prefix(found->size());
  return found != marks.end();
}

bool drop_suffix(std::string_view& text, Marks marks) {
  const auto* found = std::find_if(marks.begin(), marks.end(),
                                   [&](std::string_view mark) { return text.ends_with(mark); });
  if (found != marks.end()) text.remove_suffix(found->size());
  return found != marks.end();
}

std::optional<double> plain_number(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (text.empty() || end != text.data() + text.size()) return std::nullopt;
  if (error == std::errc::result_out_of_range)
    return std::strtod(std::string(text).c_str(), nullptr);
  return value;
}

/// Removes signs and units from both ends. Returns whether the number is negative.
bool drop_decoration(std::string_view& text) {
  const Marks spaces = {" ", "\u00A0", "\u202F"};
  const Marks units = {"$", "€", "£", "¥", "₹", "%"};
  const Marks minuses = {"-", "\u2212"};
  bool negative = text.starts_with('(') && text.ends_with(')');
  if (negative) text = text.substr(1, text.size() - 2);
  negative = negative || drop_prefix(text, minuses);
  if (drop_prefix(text, units)) drop_prefix(text, spaces);
  if (drop_suffix(text, units)) drop_suffix(text, spaces);
  return negative ||
         (!drop_prefix(text, {"+"}) && (drop_prefix(text, minuses) || drop_suffix(text, minuses)));
}

std::size_t take_digits(std::string_view& text, std::string& digits) {
  const std::size_t count = std::find_if_not(text.begin(), text.end(), is_digit) - text.begin();
  digits += text.substr(0, count);
  text.remove_prefix(count);
  return count;
}

/// An unsigned number whose whole part may be in groups: 1,234,567 or, as in India, 12,34,567.
std::optional<double> grouped_number(std::string_view text, char decimal) {
  const Marks separators = {decimal == '.' ? "," : ".", " ", "'", "’", "\u00A0", "\u202F"};
  std::string plain;
  std::size_t group = take_digits(text, plain);
  if (group == 0 && !text.starts_with(decimal)) return std::nullopt;
  if (!text.starts_with(decimal) && group <= 3 && plain[0] != '0') {
    const std::size_t leading = group;
    while (drop_prefix(text, separators)) {
      group = take_digits(text, plain);
      if (group != 2 && group != 3) return std::nullopt;
    }
    if (plain.size() > leading && group != 3) return std::nullopt;
  }
  if (text.starts_with(decimal)) {
    plain += '.';
    text.remove_prefix(1);
  } else if (text.starts_with('.')) {
    return std::nullopt;
  }
  return plain_number(plain += text);
}

bool is_formula(std::string_view text) {
  return text.size() > 1 && std::string_view("=+-@\t\r").find(text[0]) != std::string_view::npos &&
         !plain_number(text);
}

}  // namespace

bool is_missing(std::string_view cell) {
  return is_one_of(cell, {"", "NA", "N/A", "n/a", "#N/A", "#NA", "<NA>", "NaN", "nan", "NAN", "NaT",
                          "null", "NULL", "Null", "\\N"});
}

bool is_missing_number(std::string_view cell) {
  return is_missing(cell) || is_one_of(cell, {"na", "n.a.", "None", "?", "."});
}

std::optional<double> parse_number(std::string_view cell, char decimal) {
  if (decimal == '.' || cell.find('.') == std::string_view::npos) {
    if (const auto value = plain_number(cell)) return value;
  }
  const bool negative = drop_decoration(cell);
  const auto value = grouped_number(cell, decimal);
  return value && negative ? -*value : value;
}

std::string guarded(std::string_view text) {
  return (is_formula(text) ? "'" : "") + std::string(text);
}

std::string_view unguarded(std::string_view cell) {
  return cell.starts_with('\'') && is_formula(cell.substr(1)) ? cell.substr(1) : cell;
}

}  // namespace onegin::io
