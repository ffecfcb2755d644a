#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "onegin/write.hpp"

namespace onegin::io {

std::vector<std::string> csv_cells(std::span<const std::string> names);

/// Adds an observation and a comma.
void append_value(std::string& text, double value, std::span<const std::string> symbols);

/// The columns that are added to each row.
class ResultColumns {
 public:
  ResultColumns(const Hmm& model, const StepResults& results);

  std::string header(std::span<const std::string> input) const;

  bool are_just_states() const {
    return names_.size() == 1 && results_.paths.empty() && !states_.empty();
  }
  /// With a comma after it.
  std::string_view state(std::size_t step) const { return states_[results_.states[step]]; }

  /// Ends the row.
  void append(std::string& text, std::size_t step) const;

 private:
  void name_chain_columns();
  void append_state(std::string& text, State state) const;

  const StepResults& results_;
  std::vector<std::size_t> sizes_;  ///< Of several hidden chains.
  std::vector<std::string> names_;
  std::vector<std::string> states_;  ///< None if they are too many to name.
  std::string log_probabilities_;
};

}  // namespace onegin::io
