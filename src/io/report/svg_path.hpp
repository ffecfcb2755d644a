#pragma once

#include <string>

#include "onegin/chart.hpp"

namespace onegin::io {

/// The width and the height of a chart in the units of its paths.
inline constexpr int svg_units = 4000;

/// How far along the axis a value lies, from 0 to 1.
inline double fraction_of(const views::Axis& axis, double value) {
  return (value - axis.from) / (axis.to - axis.from);
}

/// The data of a path through a layer's points. A point that stands alone is a stroke of no length,
/// which round caps make a dot.
std::string svg_path(const views::Chart& chart, const views::Layer& layer);

}  // namespace onegin::io
