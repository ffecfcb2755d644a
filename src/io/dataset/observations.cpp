#include "io/dataset/observations.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "base/dictionary.hpp"
#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "io/dataset/index_columns.hpp"
#include "io/dataset/roles.hpp"
#include "io/table/cells.hpp"
#include "io/table/convert.hpp"
#include "io/text.hpp"

namespace onegin::io {
namespace {

bool has_two_values(std::span<const double> values) {
  std::vector<double> seen;
  for (const double value : values) {
    if (std::isnan(value) || std::find(seen.begin(), seen.end(), value) != seen.end()) continue;
    if (seen.size() == 2 || std::isinf(value)) return false;
    seen.push_back(value);
  }
  return seen.size() == 2;
}

void warn_of_near_twins(Table& table, const TableColumn& column) {
  Dictionary keys;
  for (std::size_t code = 0; code < column.texts.size(); ++code) {
    std::string_view text = trimmed(column.texts[code]);
    if (text.size() > 1 && text.ends_with('.')) text.remove_suffix(1);
    const std::size_t twin = keys.add(lower_case(text));
    if (twin == code) continue;
    table.warnings.push_back(fmt::format(
        "column {} has both {} and {}, which count as different symbols", in_quotes(column.name),
        in_quotes(column.texts[twin]), in_quotes(column.texts[code])));
    return;
  }
}

Observed learn_symbols(Table& table, TableColumn& column, const std::string& family) {
  const bool in_table = table.format == Format::table;
  // So that 1 and 1.0 are one symbol.
  if (in_table && are_all_numbers(column.texts)) to_numbers(table, column);
  to_text(column);
  if (in_table) warn_of_near_twins(table, column);
  Observed observed{&column, {column.name}, family, std::vector<double>(column.texts.size())};
  for (const std::size_t code : natural_order(column.texts)) {
    observed.symbols[code] = static_cast<double>(observed.column.symbols.size());
    observed.column.symbols.push_back(column.texts[code]);
  }
  return observed;
}

Observed learn(Table& table, TableColumn& column, const std::string& family,
               const Choices& choices) {
  if (is_empty(column)) fail("{}: column {} has no values", table.name, in_quotes(column.name));
  const bool text = column.numbers() == nullptr;
  if (family == "categorical" || (family == "bernoulli" && text && column.texts.size() == 2)) {
    return learn_symbols(table, column, family);
  }
  const bool has_stray_words = text && family.empty() && table.format == Format::table &&
                               !are_all_numbers(column.texts) && is_mostly_numbers(column);
  if (!family.empty() || has_stray_words) {
    to_numbers(table, column,
               "; mend the cell, or give " + choices.spell("family", column.name + "=categorical"));
  }
  if (family.empty() && (column.numbers() == nullptr || has_two_values(*column.numbers()))) {
    return learn_symbols(table, column, "categorical");
  }
  return {&column, {column.name}, family};
}

/// A text that the model has never seen is missing, but a number outside its alphabet is an error.
void report_unseen(Table& table, const Observed& observed, bool numerals) {
  const TableColumn& column = *observed.source;
  if (std::none_of(observed.symbols.begin(), observed.symbols.end(),
                   [](double symbol) { return std::isnan(symbol); }))
    return;
  const std::vector<std::size_t> counts = count_texts(column);
  std::vector<std::string> unseen;
  std::size_t unseen_rows = 0;
  for (std::size_t code = 0; code < counts.size(); ++code) {
    if (!std::isnan(observed.symbols[code]) || counts[code] == 0) continue;
    unseen.push_back(column.texts[code]);
    unseen_rows += counts[code];
  }
  if (unseen.empty()) return;
  const std::size_t row =
      find_row(column, [&](auto code) { return code >= 0 && std::isnan(observed.symbols[code]); });
  const std::string cause =
      fmt::format("{}: {} is not among the model's symbols", table.where(row, column.name),
                  in_quotes(column.texts[column.code(row)]));
  const bool none_seen = unseen_rows > 1 &&
                         unseen_rows == std::reduce(counts.begin(), counts.end()) &&
                         table.columns.size() == 1;
  if (numerals || none_seen) fail("{}, which are {}", cause, listed(observed.column.symbols));
  table.warnings.push_back(fmt::format("{}; {} with unseen symbols ({}) taken as missing", cause,
                                       counted(unseen_rows, "cell"), listed(unseen)));
}

Observed match(Table& table, TableColumn& column, const Column& known) {
  Observed observed{&column, known};
  if (known.name.empty()) observed.column.name = column.name;
  const bool numerals = table.format == Format::table && are_numerals(known.symbols);
  if (known.symbols.empty() || numerals) to_numbers(table, column);
  const auto is_number = [](const std::string& symbol) { return parse_number(symbol).has_value(); };
  // Numbers that cannot be the names of symbols are their positions.
  if (column.numbers() != nullptr &&
      std::none_of(known.symbols.begin(), known.symbols.end(), is_number)) {
    return observed;
  }
  to_text(column);
  const Dictionary symbols(known.symbols);
  for (const std::string& text : column.texts) {
    const std::int32_t symbol = symbols.find(text);
    observed.symbols.push_back(symbol < 0 ? not_a_number : symbol);
  }
  report_unseen(table, observed, numerals);
  return observed;
}

std::vector<std::string> chosen_families(Table& table, std::span<TableColumn* const> columns,
                                         const Choices& choices) {
  const auto holds_numbers = [](const TableColumn* column) { return column->numbers() != nullptr; };
  const bool mixed = std::any_of(columns.begin(), columns.end(), holds_numbers);
  std::vector<std::string> families;
  for (const TableColumn* column : columns) {
    families.push_back(
        !mixed || holds_numbers(column) || is_mostly_numbers(*column) ? choices.family : "");
  }
  for (const auto& [name, family] : choices.families) {
    const auto found = std::find(columns.begin(), columns.end(), &column_named(table, name));
    if (found == columns.end()) fail("column {} has a family but is not modelled", in_quotes(name));
    families[found - columns.begin()] = family;
  }
  return families;
}

bool fits_in_bytes(const Observed& observed) {
  const auto is_absent = [&](std::int32_t code) {
    return code < 0 || std::isnan(observed.symbols[code]);
  };
  return observed.column.symbols.size() <= 256 &&
         find_row(*observed.source, is_absent) == observed.source->size();
}

template <class Value>
void scatter(const Observed& observed, std::span<const std::size_t> steps, Value* first,
             std::size_t width) {
  const TableColumn& source = *observed.source;
  const auto fill = [=, &source](auto value_of) {
    for (std::size_t row = 0, rows = source.size(); row < rows; ++row) {
      first[(steps.empty() ? row : steps[row]) * width] = static_cast<Value>(value_of(row));
    }
  };
  if (const auto* numbers = source.numbers())
    return fill([&](std::size_t row) { return (*numbers)[row]; });
  const Value absent = std::numeric_limits<Value>::quiet_NaN();
  std::vector<Value> values = {absent};
  for (const double symbol : observed.symbols)
    values.push_back(std::isnan(symbol) ? absent : static_cast<Value>(symbol));
  with_codes(source, [&](auto code_of) {
    fill([code_of, table = values.data() + 1](std::size_t row) { return table[code_of(row)]; });
  });
}

template <class Value>
Buffer<Value> interleave_as(std::span<const Observed> columns, std::span<const std::size_t> steps,
                            std::size_t total) {
  TableColumn& first = *columns[0].source;
  if constexpr (!std::is_same_v<Value, float>) {
    // A lone column of this type becomes the result, so that a genome is held only once.
    auto* own = std::get_if<Buffer<Value>>(&first.cells);
    if (own != nullptr && columns.size() == 1 && steps.empty()) {
      if (first.numbers() == nullptr) scatter(columns[0], steps, own->data(), 1);
      return std::move(*own);
    }
  }
  Buffer<Value> values(total * columns.size());
  if constexpr (std::is_floating_point_v<Value>) {
    if (total > first.size()) std::fill(values.begin(), values.end(), not_a_number);
  }
  for (std::size_t column = 0; column < columns.size(); ++column) {
    scatter(columns[column], steps, values.data() + column, columns.size());
    columns[column].source->cells = {};
  }
  return values;
}

}  // namespace

std::vector<Observed> observe(Table& table, std::span<TableColumn* const> columns,
                              const Choices& choices) {
  const std::vector<std::string> families = chosen_families(table, columns, choices);
  std::vector<Observed> observed;
  for (std::size_t index = 0; index < columns.size(); ++index) {
    observed.push_back(choices.model ? match(table, *columns[index], choices.model->columns[index])
                                     : learn(table, *columns[index], families[index], choices));
  }
  return observed;
}

std::vector<std::size_t> natural_order(std::span<const std::string> texts) {
  std::vector<double> values(texts.size());
  if (are_numerals(texts)) {
    for (std::size_t code = 0; code < texts.size(); ++code)
      values[code] = parse_number(texts[code]).value_or(0);
  }
  std::vector<std::size_t> order(texts.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](std::size_t left, std::size_t right) {
    return std::tie(values[left], texts[left]) < std::tie(values[right], texts[right]);
  });
  return order;
}

Values interleave(std::span<const Observed> columns, std::span<const std::size_t> steps,
                  std::size_t total) {
  const auto is_text = [](const Observed& observed) {
    return observed.source->numbers() == nullptr;
  };
  if (!std::all_of(columns.begin(), columns.end(), is_text))
    return interleave_as<double>(columns, steps, total);
  if (total == columns[0].source->size() &&
      std::all_of(columns.begin(), columns.end(), fits_in_bytes)) {
    return interleave_as<std::uint8_t>(columns, steps, total);
  }
  return interleave_as<float>(columns, steps, total);
}

}  // namespace onegin::io
