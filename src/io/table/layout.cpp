#include "io/table/layout.hpp"

#include <algorithm>

#include "io/dataset/index_columns.hpp"
#include "io/dataset/roles.hpp"
#include "io/table/cells.hpp"
#include "io/table/convert.hpp"
#include "io/table/dates.hpp"
#include "io/text.hpp"

namespace onegin::io {
namespace {

using Kind = Field::Kind;

/// The excerpt's cells of one column, the missing ones aside.
std::vector<std::string_view> values_of(const Excerpt& excerpt, const Header& header,
                                        std::size_t column) {
  std::vector<std::string_view> values;
  for (const Record& record : std::span(excerpt.records).subspan(header.first_record)) {
    if (column < record.cells.size() && !is_missing_number(record.cells[column]))
      values.push_back(trimmed(record.cells[column]));
  }
  return values;
}

/// The cells that are numbers only with a decimal comma, less those that need a point.
int commas_over_points(std::span<const std::string_view> values) {
  int balance = 0;
  for (const std::string_view value : values) {
    balance += (parse_number(value, ',') ? 1 : 0) - (parse_number(value, '.') ? 1 : 0);
  }
  return balance;
}

char decimal_mark(int balance, char otherwise) {
  if (balance == 0) return otherwise;
  return balance > 0 ? ',' : '.';
}

/// Whether the first change in a column of times is a fall.
bool begins_backwards(std::span<const std::string_view> values) {
  const auto change = std::adjacent_find(values.begin(), values.end(), std::not_equal_to());
  if (change == values.end()) return false;
  const auto falls = [&](auto parse) {
    return parse(change[1]) && parse(change[1]) < parse(change[0]);
  };
  return falls([](auto text) { return parse_number(text); }) ||
         falls([](auto text) { return parse_date(text, DateOrder::day_first); }) ||
         falls([](auto text) { return parse_date(text, DateOrder::month_first); });
}

Kind kind_by_content(Content content, std::span<const std::string_view> values) {
  if (content == Content::missing) return Kind::undecided;
  if (content == Content::number) return Kind::number;
  // Dates that depend on the order of day and month stay text until the whole column is known.
  const auto needs_order = [](std::string_view value) {
    return !parse_date(value) && content_of(value) == Content::date;
  };
  return content == Content::date && std::none_of(values.begin(), values.end(), needs_order)
             ? Kind::date
             : Kind::text;
}

Kind kind_by_model(const Column& column, Kind guessed) {
  if (column.symbols.empty()) return Kind::number;
  if (are_numerals(column.symbols)) return guessed == Kind::number ? guessed : Kind::text;
  const auto looks_missing = [](const std::string& symbol) { return is_missing(symbol); };
  return std::any_of(column.symbols.begin(), column.symbols.end(), looks_missing) ? Kind::name
                                                                                  : Kind::text;
}

/// Sets the kinds that do not follow from a column's content.
void apply_choices(std::vector<Field>& fields, std::span<const std::string> names,
                   const Choices& choices) {
  const NameIndex index(names);
  const auto set = [&](const std::string& name, auto kind_of) {
    const auto found = name.empty() ? std::nullopt : index.find(name);
    if (found) fields[*found].kind = kind_of(fields[*found]);
  };
  const auto symbols = [](const Field& field) {
    return field.kind == Kind::number && field.decimal == ',' ? Kind::number : Kind::undecided;
  };
  if (choices.family == "categorical") {
    for (Field& field : fields) {
      if (field.kind == Kind::number) field.kind = symbols(field);
    }
  }
  for (const auto& [name, family] : choices.families) {
    if (family == "categorical") set(name, symbols);
  }
  if (choices.model && choices.columns.empty()) {
    for (const Column& column : choices.model->columns) {
      set(column.name, [&](const Field& field) { return kind_by_model(column, field.kind); });
    }
  }
  set(choices.labels, symbols);
  set(choices.by.empty() && choices.model ? choices.model->by : choices.by,
      [](const Field&) { return Kind::name; });
}

std::vector<bool> find_needed(const Header& header, const Choices& choices) {
  std::vector<std::string> names = wanted_columns(choices);
  const NameIndex index(header.names);
  const auto is_present = [&](const std::string& name) { return index.find(name).has_value(); };
  const bool all_found = !names.empty() && std::all_of(names.begin(), names.end(), is_present);
  std::vector<bool> needed(header.names.size(), !all_found && choices.columns.empty());
  names.insert(names.end(), {choices.by, choices.time, choices.labels, choices.weights});
  names.insert(names.end(), choices.covariates.begin(), choices.covariates.end());
  if (choices.model) names.insert(names.end(), {choices.model->by, choices.model->time});
  names.insert(names.end(), choices.regressors.begin(), choices.regressors.end());
  for (const auto& entry : choices.families) names.push_back(entry.first);
  for (const std::string& name : names) {
    if (const auto found = index.find(name); found && !name.empty()) needed[*found] = true;
  }
  return needed;
}

bool rises(std::span<const std::string_view> values) {
  return values.size() > 2 &&
         std::is_sorted(values.begin(), values.end(), [](auto left, auto right) {
           return parse_number(left) < parse_number(right);
         });
}

/// A column that does not show its own mark takes that of the file.
void settle_decimals(Layout& layout, int file_balance, char given) {
  for (Field& field : layout.fields) {
    if (field.decimal == 0)
      field.decimal = decimal_mark(file_balance, layout.delimiter == ',' ? '.' : 0);
    if (given != 0) field.decimal = given;
  }
}

}  // namespace

Layout plan_layout(const Excerpt& excerpt, const Header& header, const Choices& choices,
                   const ReadOptions& options) {
  Layout layout{.delimiter = excerpt.delimiter,
                .bare_rows_are_steps = choices.by.empty() && choices.time.empty()};
  std::vector<bool> needed = find_needed(header, choices);
  int file_balance = 0;
  for (std::size_t column = 0; column < header.names.size(); ++column) {
    const std::vector<std::string_view> values = values_of(excerpt, header, column);
    const Content content = excerpt.content(column, header.first_record);
    const int balance = content == Content::number ? commas_over_points(values) : 0;
    file_balance += balance;
    layout.fields.push_back(
        {header.names[column], kind_by_content(content, values), decimal_mark(balance, 0)});
    const bool times = content == Content::date ||
                       (content == Content::number && is_name_of_time(header.names[column]));
    if (times && (choices.keep_times || begins_backwards(values))) needed[column] = true;
    // A row that stood for a step would still have its index or its id.
    if (times || content == Content::word || rises(values)) layout.bare_rows_are_steps = false;
  }
  settle_decimals(layout, file_balance, options.decimal);
  apply_choices(layout.fields, header.names, choices);
  for (std::size_t column = 0; column < needed.size(); ++column) {
    if (options.all_text) layout.fields[column].kind = Kind::name;
    if (!needed[column]) layout.fields[column].kind = Kind::skipped;
  }
  return layout;
}

}  // namespace onegin::io
