#include "io/dataset/order.hpp"

#include <algorithm>
#include <numeric>

#include "base/fail.hpp"
#include "io/table/convert.hpp"

namespace onegin::io {
namespace {

Order as_divided(const Table& table) {
  Order order{{}, table.lengths, table.ids};
  if (order.lengths.empty()) order.lengths = {table.rows()};
  // Sequences makes sure that the lengths add up.
  const Sequences checked(nullptr, ValueType::uint8, table.rows(), 0, order.lengths);
  for (std::size_t index = order.ids.size(); index < checked.count(); ++index) {
    order.ids.push_back(std::to_string(index));
  }
  return order;
}

}  // namespace

Order group_rows(const Table& table, TableColumn* by) {
  if (by == nullptr) return as_divided(table);
  to_text(*by);
  const std::size_t rows = table.rows();
  Order order;
  std::vector<std::size_t> sequences(by->texts.size(), rows);
  bool together = true;
  for (std::size_t row = 0; row < rows; ++row) {
    const std::int32_t code = by->code(row);
    if (code < 0) {
      fail("{}: the cell is empty, so the row belongs to no sequence; fill it or remove the row",
           table.where(row, by->name));
    }
    if (sequences[code] == rows) {
      sequences[code] = order.ids.size();
      order.ids.push_back(by->texts[code]);
      order.lengths.push_back(0);
    }
    ++order.lengths[sequences[code]];
    together = together && sequences[code] + 1 == order.ids.size();
  }
  if (together) return order;
  std::vector<std::size_t> next(order.lengths.size());
  std::exclusive_scan(order.lengths.begin(), order.lengths.end(), next.begin(), std::size_t{0});
  order.rows.resize(rows);
  for (std::size_t row = 0; row < rows; ++row) order.rows[next[sequences[by->code(row)]]++] = row;
  return order;
}

void sort_by_time(Order& order, std::span<const double> times) {
  const auto earlier = [&](std::size_t left, std::size_t right) {
    return times[left] < times[right];
  };
  if (order.all_pairs([&](std::size_t left, std::size_t right) { return !earlier(right, left); })) {
    return;
  }
  if (order.rows.empty()) {
    order.rows.resize(times.size());
    std::iota(order.rows.begin(), order.rows.end(), 0);
  }
  std::size_t* first = order.rows.data();
  for (const std::size_t length : order.lengths) {
    std::stable_sort(first, first + length, earlier);
    first += length;
  }
}

void refuse_disorder(const std::string& place, const Choices& choices) {
  fail(
      "{}: the row is out of order, and data that are read in pieces cannot be sorted; put each "
      "sequence's rows together, oldest first{}",
      place, choices.command_line ? ", or allow more --memory so that they are read whole" : "");
}

}  // namespace onegin::io
