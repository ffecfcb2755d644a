#include <algorithm>
#include <cmath>

#include "base/dictionary.hpp"
#include "base/fail.hpp"
#include "io/csv_text.hpp"
#include "io/dataset/roles.hpp"
#include "io/table/convert.hpp"
#include "io/text.hpp"
#include "onegin/chain_io.hpp"

namespace onegin {
namespace {

struct Ends {
  TableColumn& sources;
  TableColumn& targets;
};

TableColumn* find_weights(Table& table, const Choices& choices) {
  if (!choices.weights.empty()) return &io::column_named(table, choices.weights);
  if (table.columns.size() != 3 || !choices.columns.empty()) return nullptr;
  TableColumn& third = table.columns[2];
  const bool weights = table.named ? io::name_key(third.name) == "weight"
                                   : third.numbers() != nullptr || io::are_all_numbers(third.texts);
  return weights ? &third : nullptr;
}

Ends find_ends(Table& table, const Choices& choices, const TableColumn* weights) {
  std::vector<TableColumn*> ends;
  for (const std::string& name : choices.columns) ends.push_back(&io::column_named(table, name));
  for (TableColumn& column : table.columns) {
    if (!choices.columns.empty() || &column == weights) continue;
    if (ends.size() < 2) {
      ends.push_back(&column);
    } else {
      table.warnings.push_back(fmt::format("column {} is not used; if it weighs the edges, give {}",
                                           io::in_quotes(column.name),
                                           choices.spell("weights", column.name)));
    }
  }
  if (ends.size() != 2 || ends[0] == ends[1]) {
    fail("{}: an edge needs 2 columns, for its source and its target", table.name);
  }
  return {*ends[0], *ends[1]};
}

/// Whether the cells can number the nodes as they stand, without wasting much memory.
bool holds_indices(const TableColumn& column) {
  if (column.numbers() == nullptr) return false;
  const auto limit = static_cast<double>(std::min(max_nodes, 4 * column.size() + 1000));
  return std::all_of(column.numbers()->begin(), column.numbers()->end(), [&](double value) {
    return value >= 0 && value < limit && value == static_cast<std::int32_t>(value);
  });
}

void check_precision(const Table& table, const TableColumn& column) {
  if (column.numbers() == nullptr) return;
  const auto huge = std::find_if(column.numbers()->begin(), column.numbers()->end(),
                                 [](double value) { return std::abs(value) >= 0x1p53; });
  if (huge == column.numbers()->end()) return;
  fail("{}: this id has too many digits for a number; give --text-ids",
       table.where(huge - column.numbers()->begin(), column.name));
}

Buffer<std::int32_t> number_texts(const Table& table, TableColumn& column, Dictionary& nodes) {
  check_precision(table, column);
  io::to_text(column);
  std::vector<std::int32_t> numbers;
  for (const std::string& text : column.texts) numbers.push_back(nodes.add(text));
  Buffer<std::int32_t> result(column.size());
  for (std::size_t row = 0; row < result.size(); ++row) {
    const std::int32_t code = column.code(row);
    if (code < 0) fail("{}: an end of this edge is missing", table.where(row, column.name));
    result[row] = numbers[code];
  }
  return result;
}

Buffer<std::int32_t> to_indices(const TableColumn& column) {
  Buffer<std::int32_t> indices(column.size());
  std::copy(column.numbers()->begin(), column.numbers()->end(), indices.begin());
  return indices;
}

}  // namespace

EdgeList::EdgeList(Table table, const Choices& choices) {
  if (table.rows() == 0) fail("{} has no edges", table.name);
  TableColumn* weights = find_weights(table, choices);
  const Ends ends = find_ends(table, choices, weights);
  if (weights != nullptr) read_weights(table, *weights);
  number_nodes(table, ends.sources, ends.targets);
  warnings_ = std::move(table.warnings);
}

void EdgeList::read_weights(Table& table, TableColumn& column) {
  io::to_numbers(table, column);
  weights_ = *column.numbers();
  for (std::size_t row = 0; row < weights_.size(); ++row) {
    if (weights_[row] >= 0 && std::isfinite(weights_[row])) continue;
    fail("{}: a weight is a number from 0 up", table.where(row, column.name));
  }
}

void EdgeList::number_nodes(const Table& table, TableColumn& sources, TableColumn& targets) {
  if (holds_indices(sources) && holds_indices(targets)) {
    sources_ = to_indices(sources);
    targets_ = to_indices(targets);
    return;
  }
  Dictionary nodes;
  sources_ = number_texts(table, sources, nodes);
  targets_ = number_texts(table, targets, nodes);
  // Among words, a first edge looks like a header until one of its ends turns up again.
  if (table.named && table.columns.size() == 2 &&
      (nodes.find(sources.name) >= 0 || nodes.find(targets.name) >= 0)) {
    sources_.push_back(nodes.add(sources.name));
    targets_.push_back(nodes.add(targets.name));
  }
  names_ = nodes.take();
}

std::string EdgeList::name(std::size_t node) const {
  return names_.empty() ? std::to_string(node) : names_[node];
}

void write_ranks(Output& output, const EdgeList& list, std::span<const double> ranks,
                 std::size_t top) {
  std::vector<std::pair<double, std::size_t>> order;
  for (std::size_t node = 0; node < ranks.size(); ++node) {
    if (ranks[node] > 0) order.emplace_back(-ranks[node], node);
  }
  std::sort(order.begin(), order.end());
  order.resize(std::min(top, order.size()));
  std::string text = "node,rank\n";
  for (const auto& [negated, node] : order) {
    text += io::csv_cell(list.name(node)) + ',';
    io::append_number(text, -negated, '\n');
    io::write_if_full(output, text);
  }
  output.write(text);
}

}  // namespace onegin
