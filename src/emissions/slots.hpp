#pragma once

#include <cstddef>
#include <initializer_list>
#include <string_view>

#include "onegin/matrix.hpp"
#include "onegin/parameters.hpp"

namespace onegin {

/// A parameter that a family expects.
struct Slot {
  std::string_view name;
  Domain domain;
  /// A letter for each axis. Axes with the same letter have one size, and K runs over the states.
  std::string_view axes = "KD";
  bool optional = false;  ///< Only for the last slots.
};

/// The description with its parameters checked, in the order of `slots`, and with their domains
/// set. A vector may stand for a K x D table of one column. `kind` is what messages call it.
Description conform(Description description, std::initializer_list<Slot> slots,
                    std::string_view kind = "emissions");

/// Null if there is none.
const Parameter* find_parameter(const Description& description, std::string_view name);

Parameter to_parameter(std::string_view name, const Matrix& matrix);

}  // namespace onegin
