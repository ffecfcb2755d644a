#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "io/dataset/order.hpp"
#include "onegin/dataset.hpp"

// Which column of a table serves for what.

namespace onegin::io {

/// Finds the first of some names that is spelt exactly as given, or else in another case or
/// spacing.
class NameIndex {
 public:
  explicit NameIndex(std::span<const std::string> names);

  std::optional<std::size_t> find(const std::string& name) const;

 private:
  std::unordered_map<std::string, std::size_t> exact_;
  std::unordered_map<std::string, std::size_t> by_key_;
};

/// The same for one name.
inline std::optional<std::size_t> find_name(std::span<const std::string> names,
                                            const std::string& name) {
  return NameIndex(names).find(name);
}

/// The name that a column without one gets: "column1" for position 0.
std::string name_by_position(std::size_t position);

/// The names of the columns to model, where the user or the model gives them all.
std::vector<std::string> wanted_columns(const Choices& choices);

/// Each is null, or points into the table.
struct Roles {
  TableColumn* by = nullptr;
  TableColumn* time = nullptr;
  TableColumn* labels = nullptr;
  TableColumn* weights = nullptr;
  std::vector<TableColumn*>
      given;  ///< Regressors, then covariates. A model has its own among its columns.

  Roles(Table& table, const Choices& choices);

  bool has(const TableColumn& column) const {
    return &column == by || &column == time || &column == labels || &column == weights ||
           std::count(given.begin(), given.end(), &column) > 0;
  }
};

/// Throws Error, naming the columns that there are, if the table has none of this name.
TableColumn& column_named(Table& table, const std::string& name);

/// The columns to model, in the order of the model's if there is one.
std::vector<TableColumn*> modelled_columns(Table& table, const Choices& choices, const Roles& roles,
                                           const Order& order);

}  // namespace onegin::io
