#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "onegin/dataset.hpp"

// From the cells of a table to the values that a model takes.

namespace onegin::io {

/// A modelled column, of numbers or of text.
struct Observed {
  TableColumn* source = nullptr;
  Column column;
  std::string family;
  std::vector<double> symbols;  ///< For each of the source's texts, its symbol or NaN.
};

/// Settles each column's family and symbols, from the choices or else from its cells.
std::vector<Observed> observe(Table& table, std::span<TableColumn* const> columns,
                              const Choices& choices);

/// The positions of the texts in rising order: by value if all are numbers.
std::vector<std::size_t> natural_order(std::span<const std::string> texts);

using Values = std::variant<Buffer<double>, Buffer<float>, Buffer<std::uint8_t>>;

/// The columns side by side in the narrowest type that holds them, with each row at its step and
/// NaN at the other steps. Without `steps` the rows stay in place. Empties the sources.
Values interleave(std::span<const Observed> columns, std::span<const std::size_t> steps,
                  std::size_t total);

}  // namespace onegin::io
