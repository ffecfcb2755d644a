#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "base/numbers.hpp"
#include "onegin/fit.hpp"

namespace onegin::training {

struct Cell {
  std::size_t row = 0;
  double value = 0;
};

/// What one column of the data looks like, in terms that a few wild values do not disturb.
struct ColumnProfile {
  std::string name;    ///< As a message gives it.
  std::string family;  ///< That the options ask for; empty with `init`.
  Cell least{.value = infinity};
  Cell most{.value = -infinity};
  double low = 0;  ///< With `high`, the range of all but the outer hundredths of the values.
  double high = 0;
  std::size_t distinct = 0;  ///< Values in a sample of the rows.
  bool whole = false;        ///< Whether those are all whole numbers from 0.
  /// The finest detail that the values show. A state narrower than this sits on repeats of a value.
  double resolution = 1;

  bool symbolic() const { return family == "categorical"; }
  bool constant() const { return least.value == most.value; }
};

std::vector<ColumnProfile> profile_columns(const Sequences& data, const FitOptions& options);

/// The distinct values of a column in all the rows, up to `enough`.
std::size_t count_distinct(const Sequences& data, std::size_t column, std::size_t enough);

/// The modelled Gaussian columns that hold so few values that each could take a state.
std::vector<std::size_t> coarse_columns(const Sequences& data, const FitOptions& options,
                                        std::span<const ColumnProfile> columns);

}  // namespace onegin::training
