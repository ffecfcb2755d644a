#pragma once

#include <cstddef>
#include <vector>

#include "training/estimator.hpp"

namespace onegin::training {

/// How an estimate compares with others of the same data.
struct Standing {
  bool collapsed = false;  ///< Whether a state owes its likelihood to repeats of one value.
  double merit = 0;        ///< The objective, less what a state of very few rows may have won.

  /// Whether it is better by more than `margin`.
  bool beats(const Standing& other, double margin = 0) const {
    return collapsed == other.collapsed ? merit > other.merit + margin : other.collapsed;
  }
};

/// The expected number of rows in each state. None for several chains, most of whose combinations
/// may well be rare.
std::vector<double> occupancies(const Estimate& estimate);

/// Tells sound estimates from those that only a variance floor keeps finite. It knows no family: it
/// raises the floors and sees what that costs.
class CollapseTest {
 public:
  /// Keeps a reference to `estimator`.
  explicit CollapseTest(const Estimator& estimator);

  /// Whether floors matter to the family, and were not the user's own.
  bool active() const { return active_; }
  Standing judge(const Estimate& estimate) const;
  /// Those in which some state rests on the floor, unless so few rows account for that.
  std::vector<std::size_t> floored_columns(const Estimate& estimate, std::size_t rows = 1) const;

 private:
  double floored_cells(const Estimate& estimate, std::size_t first, std::size_t end) const;

  const Estimator& estimator_;
  bool active_ = false;
  double unavoidable_ = 0;  ///< Floored cells that every model has, as in a constant column.
};

}  // namespace onegin::training
