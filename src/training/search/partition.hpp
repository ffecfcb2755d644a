#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "onegin/random.hpp"
#include "onegin/sequences.hpp"
#include "training/checks/columns.hpp"

namespace onegin::training {

/// What makes two rows alike.
enum class View {
  value,
  spread,    ///< Their distance from the mean.
  position,  ///< How far they are through their sequences.
  previous,  ///< The value of the row before.
  next,
};

/// One way of dividing rows into groups.
struct Recipe {
  View view = View::value;
  std::size_t window = 1;  ///< Rows are judged by the mean of this many neighbours.
  bool careful = true;     ///< Whether to run k-means, or only draw centres.
  bool scrambled = false;  ///< Whether to cut finer, and deal the cuts to the groups at random.
};

/// Divides rows into groups by clustering. Numbers are standardised and symbols become points, so
/// it needs no family.
class Partitioner {
 public:
  Partitioner(const Sequences& data, std::span<const ColumnProfile> columns);

  /// A group from 0 up to `groups` for each of `rows`, which are in order.
  std::vector<State> divide(std::span<const std::size_t> rows, std::size_t groups,
                            const Recipe& recipe, Random& random) const;

  /// How far through its sequence each row is, from 0 to 1.
  std::span<const double> positions() const { return positions_; }

 private:
  Matrix points(std::span<const std::size_t> rows, View view) const;

  Matrix features_;
  std::vector<double> positions_;
};

}  // namespace onegin::training
