#pragma once

#include <cstddef>
#include <vector>

#include "onegin/views.hpp"

namespace onegin::views {

/// Successive steps, which are drawn as one.
struct Window {
  std::size_t first = 0;
  std::size_t end = 0;

  std::size_t size() const { return end - first; }
};

/// Steps of one sequence, laid out along an axis by their times or else by their numbers.
class Stretch {
 public:
  /// The first `most` steps of the sequence, or all.
  Stretch(const Subject& subject, std::size_t sequence, std::size_t most);

  Window steps() const { return steps_; }
  const Axis& axis() const { return axis_; }
  /// Where a step begins, or the one before it ends.
  double edge(std::size_t step) const;
  double middle(Window window) const;

  /// A window for each step or, if they are more, `most` of nearly one size.
  std::vector<Window> windows(std::size_t most) const;
  std::vector<double> edges(std::span<const Window> windows) const;

 private:
  Window steps_;
  std::vector<double> places_;  ///< Of the middle of each step.
  Axis axis_;
};

}  // namespace onegin::views
