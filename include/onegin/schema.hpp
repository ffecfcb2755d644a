#pragma once

#include <string>
#include <vector>

namespace onegin {

/// How a file is divided into observations.
enum class Format { table, fasta, characters, words };

struct Column {
  std::string name;
  std::vector<std::string> symbols;  ///< The names of the values 0, 1, ...; none for numbers.

  bool operator==(const Column&) const = default;
};

/// The time from one row to the next. Where rows lie further apart, steps are missing.
struct Interval {
  enum class Unit {
    unknown,  ///< To be found from the data.
    row,      ///< Each row is one step, however far apart they are.
    number,   ///< Of a time column that holds plain numbers.
    second,
    business_day,
    month,
  };

  Unit unit = Unit::unknown;
  double size = 1;

  bool operator==(const Interval&) const = default;
};

/// What a model remembers of its data, so that new data are read in the same way. All of it is
/// optional.
struct Schema {
  std::vector<std::string> states;
  std::vector<Column> columns;
  std::string by;    ///< The column that says which sequence a row belongs to.
  std::string time;  ///< The column that orders each sequence.
  Format format = Format::table;
  Interval interval;                ///< Of the `time` column.
  std::vector<std::string> silent;  ///< The names of the states that emit nothing.

  std::vector<std::string> column_names() const {
    std::vector<std::string> names;
    for (const Column& column : columns) names.push_back(column.name);
    return names;
  }
  bool operator==(const Schema&) const = default;
};

}  // namespace onegin
