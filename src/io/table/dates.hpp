#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "onegin/dataset.hpp"

namespace onegin::io {

inline constexpr double seconds_per_day = 86400;

/// A date, month, quarter or time of day as seconds since 1970. With `automatic`, a form such as
/// 03/04/2025 that depends on the order is refused.
std::optional<double> parse_date(std::string_view text, DateOrder order = DateOrder::automatic);

/// The same for one cell after another. It is quick where they share their day.
class DateParser {
 public:
  std::optional<double> operator()(std::string_view text);

 private:
  std::string day_;
  std::optional<double> start_;
};

/// The same for the count of days that a spreadsheet keeps, from 1927 to 2105.
std::optional<double> serial_date(double number);

/// The same for a number such as 20250403 or 202504.
std::optional<double> compact_date(double number);

/// Since the year 0.
double month_number(double seconds);

/// Counts Mondays to Fridays; NaN for the weekend.
double business_day_number(double seconds);

}  // namespace onegin::io
