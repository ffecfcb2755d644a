#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

// Pictures as plain data. The report draws them as SVG, and Python's onegin.plot with matplotlib.

namespace onegin::views {

/// The colours of states, which stand out from white and from black.
inline constexpr std::array<std::string_view, 8> palette = {
    "#2a7ab9", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#94783c", "#8669d2"};

/// For each of those, the lengths of a dash, a gap and so on, in widths of the line.
inline constexpr std::array<std::array<double, 4>, palette.size()> dash_patterns = {{{1, 0, 1, 0},
                                                                                     {4, 1, 4, 1},
                                                                                     {1, 1, 1, 1},
                                                                                     {4, 1, 1, 1},
                                                                                     {8, 2, 8, 2},
                                                                                     {2, 2, 2, 2},
                                                                                     {8, 1, 2, 1},
                                                                                     {1, 3, 1, 1}}};

/// The colours that are not in the palette: that of text, and grey.
inline constexpr int ink = -1;
inline constexpr int grey = -2;

enum class Mark {
  line,
  curve,  ///< A line with the dash pattern of its colour.
  guide,  ///< A dashed line to compare with.
  points,
  area,   ///< A filled polygon.
  shade,  ///< A pale polygon, hatched in the way of its colour.
  text,   ///< The layer's label, centred on its point.
};

/// Points that are drawn in one way. NaN parts one line or polygon from the next.
struct Layer {
  Mark mark = Mark::line;
  int colour = ink;
  std::string label;  ///< For the legend, if it is not empty.
  double size = 1;    ///< The width of a line or a point in pixels, or the opacity of an area.
  std::vector<double> x;
  std::vector<double> y;

  void add(double across, double up) {
    x.push_back(across);
    y.push_back(up);
  }
};

enum class Scale {
  numbers,
  dates,  ///< Seconds since 1970.
  names,  ///< Only the ticks have a meaning.
  hidden,
};

struct Tick {
  double at = 0;
  std::string label;
};

struct Axis {
  std::string label;
  double from = 0;  ///< At the left or the bottom.
  double to = 1;
  Scale scale = Scale::hidden;
  std::vector<Tick> ticks;
};

struct Chart {
  std::string title;
  Axis x;
  Axis y;
  std::vector<Layer> layers;  ///< From the back to the front.
};

struct Figure {
  std::string title;
  std::string caption;  ///< How to read the charts.
  std::vector<Chart> charts;
  std::vector<std::string> omissions;  ///< What was left out and why, which may be all the charts.
};

}  // namespace onegin::views
