#pragma once

#include <cstddef>
#include <vector>

#include "io/views/axes.hpp"

namespace onegin::views {

/// Bins of one round width over all but the far outliers of some values.
struct Histogram {
  /// Passes over NaN. Whole numbers lie in the middle of bins, and those of angles fill the circle.
  explicit Histogram(std::vector<double> values, bool angles = false);

  Range range() const { return {edges.front(), edges.back()}; }
  Layer bars() const;

  std::vector<double> edges;
  std::vector<double> densities;  ///< The share of all the values, over the width.
  std::size_t outliers = 0;
};

}  // namespace onegin::views
