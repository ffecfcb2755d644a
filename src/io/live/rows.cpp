#include "io/live/rows.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "io/dataset/timeline.hpp"
#include "io/limits.hpp"
#include "models/live/rows.hpp"

namespace onegin::io {
namespace {

double time_of_row(const Dataset& data, std::size_t row) {
  const bool timed = !data.schema().time.empty() && data.times().size() > 0;
  return timed ? (*data.times().numbers())[row] : not_a_number;
}

/// The missing steps between a row and one of an earlier dataset.
std::size_t gap_before(const Dataset& data, std::size_t row, double last_time,
                       const Choices& choices) {
  const double time = time_of_row(data, row);
  if (std::isnan(time) || std::isnan(last_time)) return 0;
  const auto place = [&] { return data.place(data.step_of(row)); };
  if (time < last_time) {
    fail("{}: the time is earlier than that of a row already taken; send each id's rows in order",
         place());
  }
  const Interval interval = choices.model ? choices.model->interval : Interval();
  const bool other_unit = (interval.unit == Interval::Unit::number) == data.times().dates;
  if (choices.gaps == Gaps::ignore || other_unit) return 0;
  const std::size_t steps = missing_steps(last_time, time, interval);
  if (steps > max_gap_steps) {
    fail("{}: a gap of {} steps comes before this row, too many to fill; mend the time or give {}",
         place(), steps, choices.spell("gaps", "ignore"));
  }
  return steps;
}

/// The row at each step, or the number of rows for a step in a gap.
std::vector<std::size_t> rows_by_step(const Dataset& data, std::size_t steps) {
  std::vector<std::size_t> rows(steps, data.rows());
  for (std::size_t row = 0; row < data.rows(); ++row) rows[data.step_of(row)] = row;
  return rows;
}

}  // namespace

void for_each_live_row(const Dataset& data, std::span<double* const> last_times,
                       const Choices& choices, const std::function<void(const LiveRow&)>& use) {
  const Sequences steps = data.sequences();
  if (!steps.labels().empty() || !steps.weights().empty())
    fail("a running sequence takes no labels or weights; give whole sequences instead");
  const std::span<const std::size_t> offsets = steps.offsets();
  const std::vector<std::size_t> row_at = rows_by_step(data, steps.rows());
  std::vector<double> values(steps.columns());
  std::vector<std::size_t> next(offsets.begin(), offsets.end());

  const auto take_next = [&](std::size_t sequence) {
    std::size_t step = next[sequence];
    while (row_at[step] == data.rows()) ++step;
    const std::size_t row = row_at[step];
    double& last_time = *last_times[sequence];
    const std::size_t gap = step == offsets[sequence] ? gap_before(data, row, last_time, choices)
                                                      : step - next[sequence];
    copy_rows(steps, step, 1, values.data());
    renumbering(sequence, step - offsets[sequence], step, [&] {
      use({row, sequence, gap, values});
    });
    last_time = time_of_row(data, row);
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

double step_across_gap(Stream& stream, const LiveRow& row) {
  const std::vector<double> missing(row.gap > 0 ? row.values.size() : 0, not_a_number);
  for (std::size_t step = 0; step < row.gap; ++step) stream.step(missing);
  return stream.step(row.values);
}

}  // namespace onegin::io
