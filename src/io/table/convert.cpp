#include "io/table/convert.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "io/table/cells.hpp"
#include "io/table/dates.hpp"
#include "io/text.hpp"

namespace onegin::io {
namespace {

std::string numeral(double value) { return fmt::format("{}", value + 0.0); }

void replace_texts(TableColumn& column, std::span<const double> values) {
  TableColumn::Numbers numbers(column.size());
  for (std::size_t row = 0; row < numbers.size(); ++row) {
    const std::int32_t code = column.code(row);
    numbers[row] = code < 0 ? not_a_number : values[code];
  }
  column.cells = std::move(numbers);
  column.texts = {};
}

/// The first row that is not a date in that order, or the column's size.
std::size_t first_non_date(const TableColumn& column, DateOrder order) {
  return find_row(column, [&](std::int32_t code) {
    return code >= 0 && !parse_date(column.texts[code], order);
  });
}

std::vector<double> read_dates(const Table& table, const TableColumn& column,
                               const Choices& choices) {
  const bool automatic = choices.dates == DateOrder::automatic;
  const DateOrder order = automatic ? DateOrder::day_first : choices.dates;
  const DateOrder other = automatic ? DateOrder::month_first : choices.dates;
  const auto dates = parse_dates(column.texts, order);
  const auto others = parse_dates(column.texts, other);
  const auto refuse = [&](std::size_t row, const std::string& cause) {
    if (row == column.size())
      fail("column {} has a category that is not a date", in_quotes(column.name));
    fail("{}: {} {}", table.where(row, column.name), in_quotes(column.texts[column.code(row)]),
         cause);
  };
  if (dates && others && *dates != *others) {
    const auto differs = [&](std::int32_t code) {
      return code >= 0 && (*dates)[code] != (*others)[code];
    };
    refuse(find_row(column, differs),
           fmt::format("may have the day or the month first, as may every date here; give {} or {}",
                       choices.spell("dates", "day-first"), choices.spell("dates", "month-first")));
  }
  if (!dates && !others) {
    refuse(std::max(first_non_date(column, order), first_non_date(column, other)),
           "is not a date like those before it; write dates as 2025-04-03, or remove the row");
  }
  return dates ? *dates : others.value_or(std::vector<double>());
}

/// Turns numbers into dates if every one can be read so.
void try_as_dates(TableColumn& column, std::optional<double> (*date_of)(double)) {
  auto& numbers = std::get<TableColumn::Numbers>(column.cells);
  if (column.dates || !std::all_of(numbers.begin(), numbers.end(), date_of)) return;
  for (double& number : numbers) number = date_of(number).value_or(number);
  column.dates = true;
}

}  // namespace

void to_numbers(const Table& table, TableColumn& column, const std::string& advice) {
  if (column.numbers() != nullptr) return;
  std::vector<double> values;
  std::vector<bool> words;
  for (const std::string& text : column.texts) {
    const auto value = parse_number(trimmed(text));
    values.push_back(value.value_or(not_a_number));
    words.push_back(!value && !is_missing_number(trimmed(text)));
  }
  const std::size_t row = find_row(column, [&](auto code) { return code >= 0 && words[code]; });
  if (row < column.size()) {
    fail("{}: {} is not a number{}", table.where(row, column.name),
         in_quotes(column.texts[column.code(row)]), advice);
  }
  replace_texts(column, values);
}

void to_text(TableColumn& column) {
  if (column.numbers() == nullptr) return;
  const TableColumn::Numbers& numbers = *column.numbers();
  TableColumn::Codes codes(numbers.size());
  std::unordered_map<double, std::int32_t> known;
  for (std::size_t row = 0; row < numbers.size(); ++row) {
    if (std::isnan(numbers[row])) {
      codes[row] = -1;
    } else if (row > 0 && numbers[row] == numbers[row - 1]) {
      codes[row] = codes[row - 1];
    } else {
      const auto [entry, added] = known.try_emplace(numbers[row], known.size());
      if (added) column.texts.push_back(numeral(numbers[row]));
      codes[row] = entry->second;
    }
  }
  column.cells = std::move(codes);
}

void to_times(const Table& table, TableColumn& column, const Choices& choices) {
  if (column.numbers() == nullptr && !is_mostly_numbers(column)) {
    replace_texts(column, read_dates(table, column, choices));
    column.dates = true;
  }
  to_numbers(table, column);
  const TableColumn::Numbers& times = *column.numbers();
  const auto bad =
      std::find_if(times.begin(), times.end(), [](double time) { return !std::isfinite(time); });
  if (bad != times.end()) {
    fail(
        "{}: the time is missing, so the row has no place in its sequence; fill it or remove the "
        "row",
        table.where(bad - times.begin(), column.name));
  }
  try_as_dates(column, compact_date);
  if (name_key(column.name).ends_with("date")) try_as_dates(column, serial_date);
}

std::optional<std::vector<double>> parse_dates(std::span<const std::string> texts,
                                               DateOrder order) {
  std::vector<double> dates;
  for (const std::string& text : texts) {
    const auto date = parse_date(text, order);
    if (!date) return std::nullopt;
    dates.push_back(*date);
  }
  return dates;
}

bool are_all_numbers(std::span<const std::string> texts) {
  return std::all_of(texts.begin(), texts.end(),
                     [](const std::string& text) { return parse_number(text).has_value(); });
}

bool are_numerals(std::span<const std::string> texts) {
  return !texts.empty() && std::all_of(texts.begin(), texts.end(), [](const std::string& text) {
    const auto value = parse_number(text);
    return value && std::isfinite(*value) && numeral(*value) == text;
  });
}

std::vector<std::size_t> count_texts(const TableColumn& column) {
  std::vector<std::size_t> counts(column.texts.size());
  with_codes(column, [&](auto code_of) {
    for (std::size_t row = 0, rows = column.size(); row < rows; ++row) {
      if (const std::int32_t code = code_of(row); code >= 0) ++counts[code];
    }
  });
  return counts;
}

bool is_mostly_numbers(const TableColumn& column) {
  const std::vector<std::size_t> counts = count_texts(column);
  std::size_t numbers = 0;
  std::size_t words = 0;
  for (std::size_t code = 0; code < counts.size(); ++code) {
    const std::string_view text = trimmed(column.texts[code]);
    if (!is_missing_number(text)) (parse_number(text) ? numbers : words) += counts[code];
  }
  return numbers > words;
}

}  // namespace onegin::io
