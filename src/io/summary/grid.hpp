#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace onegin::io {

/// Text in aligned columns: labels on the left, the rest on the right.
class Grid {
 public:
  static constexpr std::size_t most_cells = 10;

  void add(std::vector<std::string> row) { rows_.push_back(std::move(row)); }
  /// A label and `count` cells, abridged beyond `most_cells`.
  void add(std::string label, std::size_t count,
           const std::function<std::string(std::size_t)>& cell);

  /// An empty row parts one table from the next.
  const std::vector<std::vector<std::string>>& rows() const { return rows_; }
  std::string text() const;

 private:
  std::vector<std::vector<std::string>> rows_;
};

/// To about five digits.
std::string rounded(double value);
/// To four decimals; only zero itself is "0".
std::string rounded_probability(double value);
/// Expected steps, which may be infinite.
std::string rounded_duration(double steps);

}  // namespace onegin::io
