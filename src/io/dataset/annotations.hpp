#pragma once

#include <string>
#include <vector>

#include "io/dataset/order.hpp"
#include "onegin/dataset.hpp"

// The columns that say something about the observations: known states, and weights.

namespace onegin::io {

/// A state for each row. With no `states` given, fills them in with the labels in their order.
Buffer<State> read_labels(const Table& table, TableColumn& column,
                          std::vector<std::string>& states);

/// One for each sequence.
std::vector<double> read_weights(const Table& table, TableColumn& column, const Order& order);

}  // namespace onegin::io
