#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "onegin/dataset.hpp"
#include "onegin/stream.hpp"

// The rows of a dataset that continues earlier ones.

namespace onegin::io {

struct LiveRow {
  std::size_t index = 0;     ///< In the table.
  std::size_t sequence = 0;  ///< In the dataset.
  std::size_t gap = 0;       ///< The missing steps before it.
  std::span<const double> values;
};

/// Goes through the rows as they came, but puts each sequence's in order of time. `last_times` has
/// for each sequence the time of the last row taken, or NaN, and is kept up to date. Throws Error
/// at a row that is older. An error about the data from `use` gets the place of its row.
void for_each_live_row(const Dataset& data, std::span<double* const> last_times,
                       const Choices& choices, const std::function<void(const LiveRow&)>& use);

/// Takes a row and the gap before it, and returns the row's log-likelihood.
double step_across_gap(Stream& stream, const LiveRow& row);

}  // namespace onegin::io
