#include "io/dataset/index_columns.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "io/table/convert.hpp"
#include "io/text.hpp"

namespace onegin::io {
namespace {

constexpr std::array date_orders = {DateOrder::day_first, DateOrder::month_first};

/// Whether the numbers only rise: by one amount or, if whole, mostly by one amount.
bool rises_steadily(std::span<const double> values, const Order& order) {
  constexpr std::size_t few = 20;  // So many observations hardly ever rise by chance.
  double least = HUGE_VAL;
  std::size_t pairs = 0;
  bool whole = true;
  const bool rising = order.all_pairs([&](std::size_t from, std::size_t to) {
    if (std::isnan(values[to] - values[from])) return true;
    least = std::min(least, values[to] - values[from]);
    whole = whole && values[to] == std::floor(values[to]);
    ++pairs;
    return values[to] > values[from];
  });
  if (!rising || pairs < 2) return false;
  std::size_t steady = 0;
  order.all_pairs([&](std::size_t from, std::size_t to) {
    if (values[to] - values[from] < 1.01 * least) ++steady;
    return true;
  });
  return steady == pairs || ((whole || pairs >= few) && 2 * steady > pairs);
}

/// Whether times that have no steady step still move one way only.
bool never_falls(std::span<const double> values, const Order& order) {
  return order.all_pairs(
      [&](std::size_t from, std::size_t to) { return values[to] >= values[from]; });
}

}  // namespace

bool is_empty(const TableColumn& column) {
  if (const auto* numbers = column.numbers()) {
    return std::all_of(numbers->begin(), numbers->end(),
                       [](double value) { return std::isnan(value); });
  }
  return find_row(column, [](std::int32_t code) { return code >= 0; }) == column.size();
}

bool is_name_of_time(std::string_view name) {
  constexpr std::array<std::string_view, 14> names = {
      "t",     "time", "timestamp", "date", "datetime", "year",   "quarter",
      "month", "week", "day",       "hour", "minute",   "period", "index"};
  return std::find(names.begin(), names.end(), name_key(name)) != names.end();
}

bool is_index(const Table& table, const TableColumn& column, const Order& order) {
  constexpr std::size_t few = 20;
  if (table.format != Format::table) return false;
  const bool first = &column == table.columns.data();
  if (column.dates || column.name.starts_with("Unnamed: ") ||
      (table.named && first && column.name.empty())) {
    return true;
  }
  if (const auto* numbers = column.numbers()) {
    const Order as_listed{{}, {numbers->size()}};
    return rises_steadily(*numbers, order) || rises_steadily(*numbers, as_listed) ||
           (is_name_of_time(column.name) && numbers->size() > order.lengths.size() + 1 &&
            (never_falls(*numbers, order) || runs_backwards(column, order)));
  }
  return is_name_of_time(column.name) ||
         (column.texts.size() == column.size() && column.size() >= few &&
          !is_mostly_numbers(column)) ||
         std::any_of(date_orders.begin(), date_orders.end(),
                     [&](DateOrder dates) { return parse_dates(column.texts, dates).has_value(); });
}

bool is_free_text(const TableColumn& column) {
  constexpr std::size_t several = 10;
  if (column.numbers() != nullptr) return false;
  const std::vector<std::size_t> counts = count_texts(column);
  std::size_t singles = 0;
  std::size_t single_phrases = 0;
  for (std::size_t code = 0; code < counts.size(); ++code) {
    if (counts[code] != 1) continue;
    ++singles;
    if (column.texts[code].find(' ') != std::string::npos) ++single_phrases;
  }
  const std::size_t filled = std::reduce(counts.begin(), counts.end());
  const bool sparse = several * filled < column.size();
  const bool remarks = 2 * single_phrases > counts.size() && (single_phrases >= several || sparse);
  const bool references = singles >= 2 * several && 10 * singles > 9 * filled;
  return (remarks || references) && !is_mostly_numbers(column);
}

bool runs_backwards(const TableColumn& column, const Order& order) {
  if (column.size() <= order.lengths.size()) return false;
  if (const auto* numbers = column.numbers()) {
    return (column.dates || is_name_of_time(column.name)) &&
           order.all_pairs(
               [&](std::size_t from, std::size_t to) { return (*numbers)[to] < (*numbers)[from]; });
  }
  return std::any_of(date_orders.begin(), date_orders.end(), [&](DateOrder date_order) {
    const auto dates = parse_dates(column.texts, date_order);
    return dates && order.all_pairs([&](std::size_t from, std::size_t to) {
      const auto [earlier, later] = std::pair(column.code(to), column.code(from));
      return earlier >= 0 && later >= 0 && (*dates)[earlier] < (*dates)[later];
    });
  });
}

bool divides_into_series(const TableColumn& column, std::span<const double> times) {
  constexpr std::size_t least_mean_length = 4;
  std::unordered_map<double, double> latest;
  for (std::size_t row = 0; row < times.size(); ++row) {
    const double id = column.numbers() != nullptr ? (*column.numbers())[row] : column.code(row);
    if (id < 0 || id != std::floor(id)) return false;
    double& time = latest.try_emplace(id, -HUGE_VAL).first->second;
    if (times[row] <= time || least_mean_length * latest.size() > times.size()) return false;
    time = times[row];
  }
  return true;
}

bool looks_like_ids(const TableColumn& column) {
  const std::string key = name_key(column.name);
  if (key == "id" || key == "sequence" || key == "series" ||
      lower_case(column.name).ends_with("_id"))
    return true;
  if (column.numbers() != nullptr || column.texts.size() < 3) return false;
  std::size_t runs = 1;
  for (std::size_t row = 1, rows = column.size(); row < rows && runs <= column.texts.size();
       ++row) {
    if (column.code(row) != column.code(row - 1)) ++runs;
  }
  return runs == column.texts.size() && 2 * runs < column.size();
}

}  // namespace onegin::io
