#pragma once

#include <optional>
#include <string_view>

#include "onegin/dataset.hpp"

namespace onegin::io {

inline constexpr double seconds_per_day = 86400;

/// A date, month, quarter or time of day as seconds since 1970. With `automatic`, a form such as
/// 03/04/2025 that depends on the order is refused.
std::optional<double> parse_date(std::string_view text, DateOrder order = DateOrder::automatic);

/// The same for a number such as 20250403 or 202504.
std::optional<double> compact_date(double number);

/// Since the year 0.
double month_number(double seconds);

/// Counts Mondays to Fridays; NaN for the weekend.
double business_day_number(double seconds);

}  // namespace onegin::io
