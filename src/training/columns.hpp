#pragma once

#include <cstddef>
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
  /// The finest detail that the values show. A state narrower than this sits on repeats of a value.
  double resolution = 1;

  bool symbolic() const { return family == "categorical"; }
  bool constant() const { return least.value == most.value; }
};

std::vector<ColumnProfile> profile_columns(const Sequences& data, const FitOptions& options);

}  // namespace onegin::training
