#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "onegin/chart.hpp"
#include "onegin/matrix.hpp"

namespace onegin::views {

/// A first-order chain to draw.
struct Graph {
  std::string title;
  std::vector<std::string> names;
  Matrix moves;
  std::size_t coloured = 0;  ///< How many of the first nodes have the colours of the palette.

  /// Whether a move to another node is at least a hundredth of all those from its own.
  bool matters(std::size_t from, std::size_t to) const;
};

/// With enough digits to tell it from 1.
std::string probability_text(double probability);

/// Nodes on a circle, and arrows between them. Both axes are hidden and have one scale.
Chart diagram(const Graph& graph);

}  // namespace onegin::views
