#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "onegin/chart.hpp"

// Charts as inline SVG for the styles in style.hpp. They take the width of the page but keep the
// size of their text, which stands at percentages around paths that stretch.

namespace onegin::io {

/// The hatchings, which a page needs once.
std::string svg_patterns();

/// A small sample of a layer.
std::string svg_swatch(const views::Layer& layer);

/// The swatch and the label of each layer that has a label, each once.
std::string svg_legend(std::span<const views::Chart> charts);

/// Draws the charts of one page.
class SvgCharts {
 public:
  /// Each in a block of its own.
  std::string apart(std::span<const views::Chart> charts);
  /// One above the other, over the last one's horizontal axis.
  std::string stacked(std::span<const views::Chart> charts);

 private:
  /// In pixels.
  struct Frame {
    double height = 0;
    double left = 0;
    bool bottom = true;  ///< Whether it has room for the horizontal axis.
  };

  std::string framed(const views::Chart& chart, const Frame& frame);
  std::string diagram(const views::Chart& chart);
  std::string layers(const views::Chart& chart);
  std::string layer(const views::Chart& chart, const views::Layer& layer);

  std::size_t clips_ = 0;  ///< Each needs an id of its own.
};

}  // namespace onegin::io
