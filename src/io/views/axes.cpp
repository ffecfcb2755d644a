#include "io/views/axes.hpp"

#include <fmt/core.h>

#include <array>
#include <chrono>

#include "io/table/dates.hpp"
#include "io/text.hpp"

namespace onegin::views {
namespace {

constexpr double most_ticks = 7;
constexpr double seconds_per_month = 30.44 * io::seconds_per_day;

std::vector<double> multiples_within(Range range, double step) {
  std::vector<double> multiples;
  const double first = std::ceil(range.low / step - 1e-9);
  for (int index = 0; index <= most_ticks && first + index <= range.high / step + 1e-9; ++index)
    multiples.push_back((first + index) * step + 0.0);
  return multiples;
}

Axis stepped_axis(std::string label, Range range, double step) {
  Axis axis{std::move(label), range.low, range.high, Scale::numbers};
  const double size = std::max(std::abs(range.low), std::abs(range.high));
  const double decimals = -std::floor(std::log10(step) + 1e-9);
  const double digits = std::floor(std::log10(size)) + 1 + decimals;
  const bool exponent = std::abs(decimals) > 5;
  for (const double at : multiples_within(range, step)) {
    axis.ticks.push_back(
        {at, exponent ? fmt::format("{:.{}g}", at, static_cast<int>(std::max(digits, 1.0)))
                      : fmt::format("{:.{}f}", at, static_cast<int>(std::max(decimals, 0.0)))});
  }
  return axis;
}

std::string day_text(double seconds) {
  const std::chrono::days day(static_cast<int>(std::floor(seconds / io::seconds_per_day)));
  const std::chrono::year_month_day date{std::chrono::sys_days(day)};
  return fmt::format("{}-{:02}-{:02}", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
}

std::vector<Tick> month_ticks(Range range) {
  const double least = range.width() / most_ticks / seconds_per_month;
  const double step = least <= 3   ? std::ceil(least)
                      : least <= 6 ? 6
                                   : 12 * std::max(1.0, round_step(least / 12));
  const Range months{io::month_number(range.low - 1), io::month_number(range.high) - 1};
  std::vector<Tick> ticks;
  for (const double month : multiples_within(months, step)) {
    const int count = static_cast<int>(month);
    const std::chrono::sys_days day = std::chrono::year(count / 12) / (count % 12 + 1) / 1;
    const double at = static_cast<double>(day.time_since_epoch().count()) * io::seconds_per_day;
    ticks.push_back({at, step < 12 ? fmt::format("{}-{:02}", count / 12, count % 12 + 1)
                                   : std::to_string(count / 12)});
  }
  return ticks;
}

/// The day at midnight, and otherwise the time.
std::string moment_text(double seconds, double step) {
  const auto time =
      static_cast<int>(seconds - std::floor(seconds / io::seconds_per_day) * io::seconds_per_day);
  if (time == 0 && (seconds != 0 || step >= io::seconds_per_day)) return day_text(seconds);
  return fmt::format("{:02}:{:02}{}", time / 3600, time / 60 % 60,
                     step < 60 ? fmt::format(":{:02}", time % 60) : "");
}

}  // namespace

Range Range::padded() const {
  if (empty()) return {0, 1};
  const double margin = width() > 0 ? width() / 20 : std::max(std::abs(low) / 10, 0.5);
  return {low - margin, high + margin};
}

std::vector<double> Range::divided(int cells) const {
  std::vector<double> edges;
  for (int edge = 0; edge <= cells; ++edge) edges.push_back(low + edge * width() / cells);
  return edges;
}

Range range_of(std::span<const double> values) {
  Range range;
  for (const double value : values) range.add(value);
  return range;
}

double round_step(double least) {
  const double power = std::pow(10.0, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least * (1 - 1e-9)) return factor * power;
  }
  return 10 * power;
}

std::string abridged(std::string_view text, std::size_t most) {
  std::string shown = io::printable(text);
  if (io::count_characters(shown) <= most) return shown;
  while (io::count_characters(shown) >= most) shown.pop_back();
  return shown + "…";
}

Axis number_axis(std::string label, Range range) {
  return stepped_axis(std::move(label), range, round_step(range.width() / most_ticks));
}

Axis count_axis(std::string label, Range range) {
  return stepped_axis(std::move(label), range,
                      round_step(std::max(1.0, range.width() / most_ticks)));
}

Axis date_axis(std::string label, Range range) {
  constexpr double hour = 3600;
  constexpr double day = io::seconds_per_day;
  constexpr std::array<double, 18> steps = {1,        2,         5,   15,      30,      60,
                                            120,      300,       900, 1800,    hour,    3 * hour,
                                            6 * hour, 12 * hour, day, 2 * day, 7 * day, 14 * day};
  Axis axis{std::move(label), range.low, range.high, Scale::dates};
  const auto step = std::lower_bound(steps.begin(), steps.end(), range.width() / most_ticks);
  if (step == steps.end()) {
    axis.ticks = month_ticks(range);
    return axis;
  }
  for (const double at : multiples_within(range, *step))
    axis.ticks.push_back({at, moment_text(at, *step)});
  // Times of day without a date count from 1970.
  if (*step < day && std::abs(range.low) > day && !axis.ticks.empty())
    axis.label += ", from " + day_text(axis.ticks[0].at);
  return axis;
}

Axis name_axis(std::string label, std::span<const std::string> names) {
  constexpr std::size_t most_names = 30;
  constexpr std::size_t most_characters = 14;
  Axis axis{std::move(label), 0, static_cast<double>(names.size()), Scale::names};
  for (std::size_t index = 0; index < names.size(); index += divide_up(names.size(), most_names)) {
    const std::string& name = names[index];
    axis.ticks.push_back({static_cast<double>(index) + 0.5, io::trimmed(name).empty()
                                                                ? io::in_quotes(name)
                                                                : abridged(name, most_characters)});
  }
  return axis;
}

Axis lane_axis(std::string label, std::span<const std::string> names) {
  Axis axis = name_axis(std::move(label), names);
  std::swap(axis.from, axis.to);
  return axis;
}

}  // namespace onegin::views
