#include "io/live/arrival.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/fail.hpp"
#include "io/dataset/timeline.hpp"
#include "io/limits.hpp"
#include "io/table/convert.hpp"
#include "io/text.hpp"
#include "models/live/rows.hpp"

namespace onegin::io {
namespace {

/// The missing steps between a row and one of an earlier arrival.
std::size_t gap_before(const Arrival& arrival, std::size_t row, double last_time,
                       const Choices& choices) {
  if (arrival.times.empty() || std::isnan(last_time)) return 0;
  const auto place = [&] { return arrival.data.place(arrival.data.step_of(row)); };
  if (arrival.times[row] < last_time) {
    fail("{}: the time is earlier than that of a row already taken; send each id's rows in order",
         place());
  }
  const Interval interval = choices.model->interval;
  if (choices.gaps == Gaps::ignore || (interval.unit == Interval::Unit::number) == arrival.dates)
    return 0;
  const std::size_t steps = missing_steps(last_time, arrival.times[row], interval);
  if (steps > max_gap_steps) {
    fail("{}: a gap of {} steps comes before this row, too many to fill; mend the time or give {}",
         place(), steps, choices.spell("gaps", "ignore"));
  }
  return steps;
}

/// The row at each step, or the number of rows for a step in a gap.
std::vector<std::size_t> rows_by_step(const Dataset& data) {
  std::vector<std::size_t> rows(data.sequences().rows(), data.rows());
  for (std::size_t row = 0; row < data.rows(); ++row) rows[data.step_of(row)] = row;
  return rows;
}

std::vector<std::string_view> texts_by_row(const RowTexts& texts) {
  std::vector<std::string_view> rows;
  for (const RowTexts::Block& block : texts.blocks) {
    for (std::size_t row = 0; row < block.rows.size(); ++row) rows.push_back(block.row(row));
  }
  return rows;
}

}  // namespace

Arrival Arrival::of(Table table, RowTexts texts, const Choices& choices) {
  std::vector<double> times;
  bool dates = false;
  const std::string& time = or_else(choices.time, choices.model->time);
  for (TableColumn& column : table.columns) {
    if (time.empty() || name_key(column.name) != name_key(time)) continue;
    to_times(table, column, choices);
    times.assign(column.numbers()->begin(), column.numbers()->end());
    dates = column.dates;
  }
  const bool divided = !table.ids.empty();
  Dataset data(std::move(table), choices);
  std::vector<std::string> ids = data.ids();
  if (!divided && data.schema().by.empty()) ids.assign(data.sequences().count(), "0");
  return {std::move(data), std::move(texts), std::move(ids), std::move(times), dates};
}

void Arrival::for_each_row(std::span<double* const> last_times, const Choices& choices,
                           const std::function<void(const LiveRow&)>& use) const {
  const Sequences steps = data.sequences();
  const std::span<const std::size_t> offsets = steps.offsets();
  const std::vector<std::size_t> row_at = rows_by_step(data);
  const std::vector<std::string_view> rows = texts_by_row(texts);
  std::vector<double> values(steps.columns());
  std::vector<std::size_t> next(offsets.begin(), offsets.end());

  const auto take_next = [&](std::size_t sequence) {
    std::size_t step = next[sequence];
    while (row_at[step] == data.rows()) ++step;
    const std::size_t row = row_at[step];
    double& last_time = *last_times[sequence];
    const std::size_t gap = step == offsets[sequence] ? gap_before(*this, row, last_time, choices)
                                                      : step - next[sequence];
    copy_rows(steps, step, 1, values.data());
    renumbering(sequence, step - offsets[sequence], step, [&] {
      use({sequence, gap, values, rows.empty() ? "" : rows[row]});
    });
    if (!times.empty()) last_time = times[row];
    next[sequence] = step + 1;
  };
  data.explaining([&] {
    for (std::size_t row = 0; row < data.rows(); ++row) {
      const std::size_t step = data.step_of(row);
      const std::size_t sequence =
          std::upper_bound(offsets.begin(), offsets.end(), step) - offsets.begin() - 1;
      while (next[sequence] <= step) take_next(sequence);
    }
  });
}

}  // namespace onegin::io
