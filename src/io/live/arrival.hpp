#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "onegin/dataset.hpp"
#include "onegin/read.hpp"

namespace onegin::io {

struct LiveRow {
  std::size_t sequence = 0;  ///< Among those of its Arrival.
  std::size_t gap = 0;       ///< The missing steps before it.
  std::span<const double> values;
  std::string_view text;  ///< As CSV. Empty for a symbol of FASTA or running text.
};

/// The rows that have arrived since the last were taken.
struct Arrival {
  static Arrival of(Table table, RowTexts texts, const Choices& choices);

  /// Goes through the rows as they came, but puts each sequence's in order of time. `last_times`
  /// has for each sequence the time of the last row taken, or NaN, and is kept up to date. Throws
  /// Error at a row that is older. An error about the data from `use` gets the place of its row.
  void for_each_row(std::span<double* const> last_times, const Choices& choices,
                    const std::function<void(const LiveRow&)>& use) const;

  Dataset data;
  RowTexts texts;
  std::vector<std::string> ids;  ///< Of each sequence: "0" in a table without any.
  std::vector<double> times;     ///< Of each row, if a column has them.
  bool dates = false;
};

/// A column that is named in the choices, or else by the model.
inline const std::string& or_else(const std::string& given, const std::string& remembered) {
  return given.empty() ? remembered : given;
}

}  // namespace onegin::io
