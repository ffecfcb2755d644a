#pragma once

#include <span>

#include "io/views/axes.hpp"

// Each function adds one line or polygon to a layer.

namespace onegin::views {

inline void end_shape(Layer& layer) { layer.add(not_a_number, not_a_number); }

inline void add_segment(Layer& layer, Range x, Range y) {
  layer.add(x.low, y.low);
  layer.add(x.high, y.high);
  end_shape(layer);
}

inline void add_box(Layer& layer, Range x, Range y) {
  layer.add(x.low, y.low);
  layer.add(x.low, y.high);
  layer.add(x.high, y.high);
  layer.add(x.high, y.low);
  end_shape(layer);
}

/// Bars side by side, from `base` to each of the `tops`, with one more edge than tops.
inline void add_bars(Layer& layer, std::span<const double> edges, std::span<const double> tops,
                     double base = 0) {
  layer.add(edges.front(), base);
  for (std::size_t bar = 0; bar < tops.size(); ++bar) {
    layer.add(edges[bar], tops[bar]);
    layer.add(edges[bar + 1], tops[bar]);
  }
  layer.add(edges.back(), base);
  end_shape(layer);
}

}  // namespace onegin::views
