#include "io/dataset/annotations.hpp"

#include <cmath>

#include "base/dictionary.hpp"
#include "base/fail.hpp"
#include "io/dataset/observations.hpp"
#include "io/table/convert.hpp"
#include "io/text.hpp"

namespace onegin::io {

Buffer<State> read_labels(const Table& table, TableColumn& column,
                          std::vector<std::string>& states) {
  to_text(column);
  if (states.empty()) {
    for (const std::size_t code : natural_order(column.texts)) states.push_back(column.texts[code]);
  }
  const Dictionary names(states);
  std::vector<State> state_of;
  for (const std::string& text : column.texts) state_of.push_back(names.find(text));
  Buffer<State> labels(column.size());
  for (std::size_t row = 0; row < labels.size(); ++row) {
    const std::int32_t code = column.code(row);
    labels[row] = code < 0 ? unlabelled : state_of[code];
    if (code >= 0 && labels[row] < 0) {
      fail("{}: {} is not among the model's states, which are {}", table.where(row, column.name),
           in_quotes(column.texts[code]), listed(states));
    }
  }
  return labels;
}

std::vector<double> read_weights(const Table& table, TableColumn& column, const Order& order) {
  to_numbers(table, column);
  std::vector<double> weights;
  std::size_t position = 0;
  for (const std::size_t length : order.lengths) {
    weights.push_back(length == 0 ? 1 : (*column.numbers())[order.row(position)]);
    for (const std::size_t end = position + length; position < end; ++position) {
      const std::size_t row = order.row(position);
      const double weight = (*column.numbers())[row];
      if (!std::isfinite(weight) || weight < 0) {
        fail("{}: {} is not a weight, which is finite and not negative",
             table.where(row, column.name), weight);
      }
      if (weight != weights.back()) {
        fail("{}: {} differs from the {} earlier in its sequence, which has one weight",
             table.where(row, column.name), weight, weights.back());
      }
    }
  }
  return weights;
}

}  // namespace onegin::io
