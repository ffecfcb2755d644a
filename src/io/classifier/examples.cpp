#include "io/classifier/examples.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "io/dataset/annotations.hpp"
#include "io/dataset/index_columns.hpp"
#include "io/dataset/roles.hpp"
#include "io/table/convert.hpp"
#include "io/text.hpp"

namespace onegin {
namespace {

/// The class of each row.
struct RowClasses {
  std::string column;
  std::vector<std::string> names;
  Buffer<State> labels;
};

/// Takes the column out of the table.
RowClasses take_classes(Table& table, const ExampleChoices& choices) {
  TableColumn* found = io::find_classes(table, choices);
  if (found == nullptr) return {};
  TableColumn& column = *found;
  if (io::find_name(choices.choices.columns, column.name)) {
    fail("column {} holds the classes, so it cannot be modelled too", io::in_quotes(column.name));
  }
  RowClasses classes{column.name};
  classes.labels = io::read_labels(table, column, classes.names);
  // It may also be what divides the sequences.
  const Choices& roles = choices.choices;
  const std::string& by = roles.by.empty() && roles.model ? roles.model->by : roles.by;
  if (io::name_key(by) != io::name_key(column.name)) {
    table.columns.erase(table.columns.begin() + (found - table.columns.data()));
  }
  return classes;
}

Classes classes_of_sequences(const RowClasses& rows, const Dataset& data, const Choices& choices) {
  const Sequences sequences = data.sequences();
  const std::span<const std::size_t> offsets = sequences.offsets();
  Classes classes{rows.names, std::vector(sequences.count(), unlabelled)};
  for (std::size_t row = 0; row < rows.labels.size(); ++row) {
    const State label = rows.labels[row];
    if (label == unlabelled) continue;
    const std::size_t step = data.step_of(row);
    State& known = classes.of[std::ranges::upper_bound(offsets, step) - offsets.begin() - 1];
    if (known != unlabelled && known != label) {
      fail("{}: the class is {}, but {} elsewhere in its sequence; name the sequences with {}",
           data.place(step), io::in_quotes(rows.names[label]), io::in_quotes(rows.names[known]),
           choices.spell("by"));
    }
    known = label;
  }
  return classes;
}

bool varies_within_sequences(const TableColumn& column, const io::Order& order) {
  const auto value = [&](std::size_t row) {
    if (const auto* numbers = column.numbers()) return (*numbers)[row];
    return column.code(row) < 0 ? std::nan("") : column.code(row);
  };
  std::size_t position = 0;
  for (const std::size_t length : order.lengths) {
    double seen = std::nan("");
    for (const std::size_t end = position + length; position < end; ++position) {
      const double next = value(order.row(position));
      if (next < seen || next > seen) return true;
      if (!std::isnan(next)) seen = next;
    }
  }
  return false;
}

/// Such a column, like the name of a speaker, describes its sequence. As an observation it would
/// count once for each row.
void drop_descriptions(Table& table, const Choices& choices) {
  if (choices.model || !choices.columns.empty()) return;
  const io::Roles roles(table, choices);
  const io::Order order = io::group_rows(table, roles.by);
  std::vector<std::string> constant;
  bool others = false;
  for (const TableColumn& column : table.columns) {
    const auto has_family = [&](const auto& entry) {
      return io::name_key(entry.first) == io::name_key(column.name);
    };
    if (roles.has(column) || io::is_empty(column) || io::is_index(table, column, order)) continue;
    if (varies_within_sequences(column, order) ||
        std::ranges::any_of(choices.families, has_family)) {
      others = true;
    } else {
      constant.push_back(column.name);
    }
  }
  if (constant.empty() || !others) return;
  std::erase_if(table.columns, [&](const TableColumn& column) {
    return std::ranges::count(constant, column.name) > 0;
  });
  table.warnings.push_back(fmt::format(
      "left out, as constant within each sequence: {}; {} can name the columns to model",
      io::listed(constant), choices.spell("columns")));
}

}  // namespace

TableColumn* io::find_classes(Table& table, const ExampleChoices& choices) {
  const auto is_named = [&](const TableColumn& column) {
    return name_key(column.name) == name_key(choices.class_column);
  };
  const bool wanted = choices.known_classes.empty() || std::ranges::any_of(table.columns, is_named);
  return wanted && !choices.class_column.empty() ? &column_named(table, choices.class_column)
                                                 : nullptr;
}

void ExampleChoices::follow(const Classifier& classifier) {
  choices.model = classifier.schema();
  if (class_column.empty()) class_column = classifier.input().class_column;
  front_end = classifier.input().front_end;
  known_classes = classifier.names();
}

Examples arrange_examples(Table table, const ExampleChoices& choices) {
  const RowClasses rows = take_classes(table, choices);
  drop_descriptions(table, choices.choices);
  Dataset data(std::move(table), choices.choices);
  Classes classes = classes_of_sequences(rows, data, choices.choices);
  return {std::move(data), std::move(classes), rows.column, choices.front_end};
}

ClassifierFit fit_classifier(const Examples& examples, ClassifierOptions options) {
  const Dataset& data = examples.data;
  options.schema = data.schema();
  options.families = data.families();
  ClassifierFit fit =
      data.explaining([&] { return fit_classifier(data.sequences(), examples.classes, options); });
  fit.classifier =
      Classifier(fit.classifier.classes(),
                 {examples.class_column, fit.classifier.input().deltas, examples.front_end});
  fit.warnings.insert(fit.warnings.begin(), data.warnings().begin(), data.warnings().end());
  return fit;
}

}  // namespace onegin
