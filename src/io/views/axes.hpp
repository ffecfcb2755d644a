#pragma once

#include <cmath>
#include <span>
#include <string>
#include <vector>

#include "base/numbers.hpp"
#include "onegin/chart.hpp"

namespace onegin::views {

/// The least and the greatest of some values, of which it passes over any that are not finite.
struct Range {
  double low = infinity;
  double high = -infinity;

  void add(double value) {
    if (!std::isfinite(value)) return;
    low = std::min(low, value);
    high = std::max(high, value);
  }
  bool empty() const { return low > high; }
  double width() const { return high - low; }
  /// With a margin on each side, and some width even if it had none.
  Range padded() const;
  /// The edges of so many equal cells.
  std::vector<double> divided(int cells) const;
};

Range range_of(std::span<const double> values);

/// The least of 1, 2 and 5 times a power of ten that is not below `least`.
double round_step(double least);

/// Users' text in at most so many characters.
std::string abridged(std::string_view text, std::size_t most);

Axis number_axis(std::string label, Range range);
/// With ticks at whole numbers only.
Axis count_axis(std::string label, Range range);
/// For seconds since 1970.
Axis date_axis(std::string label, Range range);
/// Name i stands in the middle of the lane from i to i + 1.
Axis name_axis(std::string label, std::span<const std::string> names);
/// The same with the first at the top.
Axis lane_axis(std::string label, std::span<const std::string> names);

}  // namespace onegin::views
