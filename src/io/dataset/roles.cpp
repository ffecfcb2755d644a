#include "io/dataset/roles.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "io/dataset/index_columns.hpp"
#include "io/table/convert.hpp"
#include "io/text.hpp"

namespace onegin::io {
namespace {

using Columns = std::vector<TableColumn*>;

std::vector<std::string> names_of(const Table& table) {
  std::vector<std::string> names;
  for (const TableColumn& column : table.columns) names.push_back(column.name);
  return names;
}

[[noreturn]] void refuse_name(const Table& table, const std::string& name,
                              const std::string& advice = "") {
  std::vector<std::string> names = names_of(table);
  names.insert(names.end(), table.unread.begin(), table.unread.end());
  fail("{} has no column {}; it has {}{}", table.name, in_quotes(name), listed(names), advice);
}

/// The column that the user names, or else the one that the model remembers if the table has it.
TableColumn* role_column(Table& table, const std::string& given, const std::string& remembered = "",
                         std::string_view otherwise = "") {
  if (!given.empty()) return &column_named(table, given);
  if (remembered.empty()) return nullptr;
  if (const auto found = find_name(names_of(table), remembered)) return &table.columns[*found];
  if (table.lengths.size() <= 1) {
    table.warnings.push_back(fmt::format("{} lacks the model's column {}, so {}", table.name,
                                         in_quotes(remembered), otherwise));
  }
  return nullptr;
}

/// Those of `names` up to the first that the table lacks.
Columns find_columns(Table& table, std::span<const std::string> names) {
  const NameIndex present(names_of(table));
  Columns columns;
  for (const std::string& name : names) {
    const auto found = present.find(name);
    if (!found) break;
    columns.push_back(&table.columns[*found]);
  }
  return columns;
}

bool is_given_a_family(const TableColumn& column, const Choices& choices) {
  return std::any_of(choices.families.begin(), choices.families.end(), [&](const auto& entry) {
    return name_key(entry.first) == name_key(column.name);
  });
}

/// Their symbols would cost so many parameters that no second state could pay for them.
void drop_free_text(Table& table, Columns& columns, const Choices& choices) {
  Columns kept;
  std::vector<std::string> dropped;
  for (TableColumn* column : columns) {
    if (is_given_a_family(*column, choices) || !is_free_text(*column)) {
      kept.push_back(column);
    } else {
      dropped.push_back(column->name);
    }
  }
  if (kept.empty() || dropped.empty()) return;
  columns = std::move(kept);
  table.warnings.push_back(
      fmt::format("left out, as free text: {}; {} can name the columns to model", listed(dropped),
                  choices.spell("columns")));
}

/// All without a role, less the indices and free text unless they are needed.
Columns default_columns(Table& table, const Choices& choices, const Roles& roles,
                        const Order& order) {
  Columns free;
  Columns columns;
  for (TableColumn& column : table.columns) {
    if (roles.has(column) || (table.columns.size() > 1 && is_empty(column))) continue;
    free.push_back(&column);
    if (is_given_a_family(column, choices) || !is_index(table, column, order))
      columns.push_back(&column);
  }
  const bool all_needed = choices.model && free.size() == choices.model->columns.size();
  if (all_needed || (columns.empty() && free.size() == 1)) return free;
  if (columns.empty()) {
    fail("{} has no column of observations; name them with {}", table.name,
         choices.spell("columns"));
  }
  if (columns.size() > (choices.model ? choices.model->columns.size() : 1))
    drop_free_text(table, columns, choices);
  return columns;
}

/// Whether the model's columns may be met by position, as their names say nothing.
bool are_nameless(const Table& table, const Schema& model) {
  const auto invented = [](const Column& column) {
    return column.name.empty() ||
           (column.name.starts_with("column") && is_digit(column.name.back()));
  };
  return !table.named || model.format != Format::table ||
         std::all_of(model.columns.begin(), model.columns.end(), invented);
}

Columns choose_columns(Table& table, const Choices& choices, const Roles& roles,
                       const Order& order) {
  const std::vector<std::string> wanted = wanted_columns(choices);
  if (wanted.empty() && choices.model && table.named) {
    // These are the names under which a model without any writes its samples.
    std::vector<std::string> invented;
    while (invented.size() < choices.model->columns.size())
      invented.push_back(name_by_position(invented.size()));
    if (Columns found = find_columns(table, invented); found.size() == invented.size())
      return found;
  }
  Columns found = find_columns(table, wanted);
  if (found.size() == wanted.size() && !wanted.empty()) return found;
  if (!wanted.empty() && (!choices.model || !choices.columns.empty()))
    refuse_name(table, wanted[found.size()]);
  if (!wanted.empty() && !are_nameless(table, *choices.model)) {
    if (wanted.size() > 1 || table.columns.size() + table.unread.size() > 1) {
      refuse_name(
          table, wanted[found.size()],
          fmt::format(". {} can name others in place of the model's", choices.spell("columns")));
    }
    table.warnings.push_back(fmt::format("column {} stands in for the model's {}",
                                         in_quotes(table.columns[0].name), in_quotes(wanted[0])));
  }
  return default_columns(table, choices, roles, order);
}

/// Columns that the user lists in another order than the model's are still matched by name.
void match_model(const Table& table, Columns& columns, const Schema& model,
                 const Choices& choices) {
  std::vector<std::string> names;
  for (const TableColumn* column : columns) names.push_back(column->name);
  if (columns.size() != model.columns.size()) {
    fail("the model has {}, but {} gives {}: {}; choose with {}",
         counted(model.columns.size(), "column"), table.name, columns.size(), listed(names),
         choices.spell("columns"));
  }
  const NameIndex index(names);
  Columns matched;
  for (const Column& column : model.columns) {
    const auto found = column.name.empty() ? std::nullopt : index.find(column.name);
    if (!found) return;
    matched.push_back(columns[*found]);
  }
  columns = matched;
}

}  // namespace

NameIndex::NameIndex(std::span<const std::string> names) {
  for (std::size_t position = 0; position < names.size(); ++position) {
    exact_.emplace(names[position], position);
    by_key_.emplace(name_key(names[position]), position);
  }
}

std::optional<std::size_t> NameIndex::find(const std::string& name) const {
  if (const auto found = exact_.find(name); found != exact_.end()) return found->second;
  if (const auto found = by_key_.find(name_key(name)); found != by_key_.end()) return found->second;
  return std::nullopt;
}

std::string name_by_position(std::size_t position) { return fmt::format("column{}", position + 1); }

std::vector<std::string> wanted_columns(const Choices& choices) {
  if (!choices.columns.empty() || !choices.model) return choices.columns;
  std::vector<std::string> names = choices.model->column_names();
  if (std::find(names.begin(), names.end(), "") != names.end()) names.clear();
  return names;
}

Roles::Roles(Table& table, const Choices& choices) {
  const bool remembers = choices.model && table.format == Format::table;
  if (table.divided_by.empty())
    by = role_column(table, choices.by, remembers ? choices.model->by : "",
                     "its rows are one sequence");
  time = role_column(table, choices.time, remembers ? choices.model->time : "",
                     "its rows keep their order");
  labels = role_column(table, choices.labels);
  weights = role_column(table, choices.weights);
  if (choices.model) return;
  std::vector<std::string> names = choices.regressors;
  names.insert(names.end(), choices.covariates.begin(), choices.covariates.end());
  for (const std::string& name : names) {
    TableColumn& column = column_named(table, name);
    if (has(column)) fail("column {} is named twice; a column has one use", in_quotes(name));
    given.push_back(&column);
  }
}

TableColumn& column_named(Table& table, const std::string& name) {
  const auto found = find_name(names_of(table), name);
  if (!found) refuse_name(table, name);
  return table.columns[*found];
}

std::vector<TableColumn*> modelled_columns(Table& table, const Choices& choices, const Roles& roles,
                                           const Order& order) {
  Columns columns = choose_columns(table, choices, roles, order);
  if (choices.model) match_model(table, columns, *choices.model, choices);
  std::vector<bool> taken(table.columns.size());
  for (const TableColumn* column : columns) {
    const std::size_t position = column - table.columns.data();
    if (taken[position] || roles.has(*column)) {
      fail("column {} is named twice; a column has one use", in_quotes(column->name));
    }
    taken[position] = true;
  }
  return columns;
}

}  // namespace onegin::io
