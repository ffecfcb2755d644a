#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "kernels/layout.hpp"
#include "onegin/statistics.hpp"

namespace onegin::inference {

/// All that the recursions know of the data: how well each state explains each row.
///
/// The functions mirror those of Emissions, for the rows of a block. A block may run past the end
/// of a sequence or of the data. Threads call them at once.
class Evidence {
 public:
  virtual ~Evidence() = default;

  /// Values read for each row, which decides the size of blocks and of threads' tasks.
  virtual std::size_t columns() const = 0;
  virtual void log_likelihoods(const kernels::Block& block, double* out) const = 0;
  virtual void likelihoods(const kernels::Block& block, double* out, double* offsets) const = 0;
  virtual std::vector<Section> statistics_layout() const = 0;
  virtual void accumulate(const kernels::Block& block, const double* weights,
                          std::span<double> statistics) const = 0;
};

}  // namespace onegin::inference
