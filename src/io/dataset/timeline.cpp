#include "io/dataset/timeline.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/fail.hpp"
#include "io/limits.hpp"
#include "io/table/dates.hpp"
#include "io/text.hpp"

namespace onegin::io {
namespace {

using Unit = Interval::Unit;

constexpr double endless = 1e15;

double distance(double from, double to, Unit unit) {
  if (unit == Unit::month) return month_number(to) - month_number(from);
  if (unit == Unit::business_day) return business_day_number(to) - business_day_number(from);
  return to - from;
}

/// The median of the first distances, or 0 if there is none or the unit cannot measure one.
double usual_distance(std::span<const double> times, const Order& order, Unit unit) {
  constexpr std::size_t enough = 10000;
  std::vector<double> distances;
  bool measurable = true;
  order.all_pairs([&](std::size_t from, std::size_t to) {
    if (times[from] == times[to]) return true;
    distances.push_back(distance(times[from], times[to], unit));
    measurable = distances.back() > 0;
    return measurable && distances.size() < enough;
  });
  if (!measurable || distances.empty()) return 0;
  const auto middle = distances.begin() + static_cast<std::ptrdiff_t>(distances.size() - 1) / 2;
  std::nth_element(distances.begin(), middle, distances.end());
  return *middle;
}

/// How the rows lie on a grid.
struct Survey {
  Timeline timeline;
  std::size_t pairs = 0;     ///< Of successive rows at different times.
  std::size_t off_grid = 0;  ///< Pairs that are not a whole number of intervals apart.
  double missing = 0;        ///< Steps in all the gaps.

  bool on_grid() const { return 100 * off_grid <= pairs; }
  bool regular() const { return on_grid() && 2 * timeline.gaps.size() <= pairs; }
};

Survey survey(std::span<const double> times, const Order& order, Interval interval) {
  constexpr double jitter = 0.1;   // Of an interval; clocks drift, and days have 23 to 25 hours.
  constexpr double long_gap = 10;  // Beyond this, jitter adds up and nothing can be told.
  Survey result{{interval}};
  order.all_pairs([&](std::size_t from, std::size_t to) {
    if (times[from] == times[to]) return true;
    ++result.pairs;
    const double steps = distance(times[from], times[to], interval.unit) / interval.size;
    if (std::abs(steps - 1) <= jitter) return true;
    const double whole = std::min(std::round(steps), endless);
    if (!(whole >= 1) || (whole < long_gap && std::abs(steps - whole) > jitter)) ++result.off_grid;
    if (whole > 1) {
      result.timeline.gaps.push_back({to, static_cast<std::size_t>(whole) - 1});
      result.missing += whole - 1;
    }
    return true;
  });
  return result;
}

/// The regular grid that leaves the fewest steps missing.
std::optional<Survey> best_survey(const TableColumn& time, const Order& order) {
  const auto units = time.dates ? std::vector{Unit::month, Unit::second, Unit::business_day}
                                : std::vector{Unit::number};
  std::optional<Survey> best;
  for (const Unit unit : units) {
    const double size = usual_distance(*time.numbers(), order, unit);
    if (size == 0 || std::isinf(size) || (unit == Unit::business_day && size != 1)) continue;
    Survey candidate = survey(*time.numbers(), order, {unit, size});
    if (candidate.regular() && (!best || candidate.missing < best->missing))
      best = std::move(candidate);
  }
  return best;
}

std::string describe(Interval interval) {
  const auto [unit, size] = interval;
  const auto amount = [](double count, std::string_view noun) {
    return fmt::format("{:g} {}{}", count, noun, count == 1 ? "" : "s");
  };
  if (unit == Unit::month) return amount(size, "month");
  if (unit == Unit::business_day) return amount(size, "business day");
  if (unit == Unit::number) return fmt::format("{:g}", size);
  if (std::fmod(size, seconds_per_day) == 0) return amount(size / seconds_per_day, "day");
  return std::fmod(size, 60) == 0 ? amount(size / 60, "minute") : amount(size, "second");
}

/// Returns whether time passes at all.
bool report_repeats(Table& table, const TableColumn& time, const Order& order,
                    const Choices& choices) {
  const std::span<const double> times = *time.numbers();
  std::size_t repeats = 0;
  std::size_t first = 0;
  bool passes = false;
  order.all_pairs([&](std::size_t from, std::size_t to) {
    if (times[from] != times[to]) {
      passes = true;
    } else if (repeats++ == 0) {
      first = to;
    }
    return true;
  });
  if (repeats > 0) {
    table.warnings.push_back(fmt::format(
        "{}: the time repeats ({} in all); such rows stay in their order as separate steps. If "
        "they belong to different sequences, give {}",
        table.where(first, time.name), counted(repeats, "repeat"), choices.spell("by")));
  }
  return passes;
}

void report_gaps(Table& table, const TableColumn& time, const Survey& found,
                 const Choices& choices) {
  const std::vector<Gap>& gaps = found.timeline.gaps;
  if (gaps.empty()) return;
  const Gap longest = *std::max_element(
      gaps.begin(), gaps.end(), [](Gap left, Gap right) { return left.steps < right.steps; });
  const std::string where = table.where(longest.row, time.name);
  const std::string step = describe(found.timeline.interval);
  if (found.missing >
      static_cast<double>(std::max(max_gap_steps, max_gap_steps_per_row * table.rows()))) {
    fail(
        "{}: a gap of {} steps of {} comes before this row, too many to fill; mend the time or "
        "give {}",
        where, longest.steps, step, choices.spell("gaps", "ignore"));
  }
  table.warnings.push_back(fmt::format(
      "{}: a gap of {} of {} comes before this row ({} and {} in all); {} would close the gaps",
      where, counted(longest.steps, "step"), step, counted(gaps.size(), "gap"),
      counted(static_cast<std::size_t>(found.missing), "missing step"),
      choices.spell("gaps", "ignore")));
}

}  // namespace

std::size_t missing_steps(double from, double to, Interval interval) {
  if (interval.unit == Unit::unknown || interval.unit == Unit::row) return 0;
  const double whole = std::round(distance(from, to, interval.unit) / interval.size);
  return whole > 1 ? static_cast<std::size_t>(std::min(whole, endless)) - 1 : 0;
}

Timeline find_gaps(Table& table, const TableColumn& time, const Order& order,
                   const Choices& choices) {
  Interval known = choices.model ? choices.model->interval : Interval();
  const bool passes = report_repeats(table, time, order, choices);
  if (choices.gaps == Gaps::ignore || known.unit == Unit::row) return {{Unit::row}};
  if (!passes) return {known};
  if ((known.unit == Unit::number) == time.dates) known = {};
  const std::optional<Survey> found = known.unit == Unit::unknown
                                          ? best_survey(time, order)
                                          : survey(*time.numbers(), order, known);
  if (!found || !found->on_grid()) {
    table.warnings.push_back(fmt::format(
        "the times in column {} are not evenly spaced{}; each row counts as one step",
        in_quotes(time.name), found ? fmt::format(" at the model's {}", describe(known)) : ""));
    return {{Unit::row}};
  }
  report_gaps(table, time, *found, choices);
  return found->timeline;
}

}  // namespace onegin::io
