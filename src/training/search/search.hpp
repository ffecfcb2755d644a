#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "training/checks/columns.hpp"
#include "training/run.hpp"

namespace onegin::training {

struct Outcome {
  Run run;
  bool collapsed = false;
  std::size_t starts = 1;
  std::size_t agreeing_starts = 1;
  /// The columns in which a fit that lost to this one, though its likelihood was higher, had
  /// collapsed onto many rows.
  std::vector<std::size_t> tempting_columns;
  bool twins = false;  ///< Whether some states are copies of another.
};

/// Trains to convergence from `init`, or without it from the best start that a search can find.
/// On long data it stops sooner if the log-likelihood will plainly stay below `needed`.
Outcome train(const Estimator& estimator, std::span<const ColumnProfile> columns,
              double needed = -infinity);

}  // namespace onegin::training
