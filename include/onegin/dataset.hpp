#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "onegin/error.hpp"
#include "onegin/fit.hpp"
#include "onegin/hmm.hpp"
#include "onegin/table.hpp"

namespace onegin {

/// How to read a date such as 03/04/2025.
enum class DateOrder { automatic, day_first, month_first };

/// What a gap in an otherwise regular time column means.
enum class Gaps { missing, ignore };

/// What the columns of a table are for (docs/input.md). Names match whatever their case.
struct Choices {
  /// The columns to model. By default the model's, or else all but those named below and those that
  /// only index the rows.
  std::vector<std::string> columns;
  /// Columns of numbers that explain the others. They come last among the dataset's columns.
  std::vector<std::string> regressors;
  std::string by;       ///< Rows with one value here form a sequence, wherever they stand.
  std::string time;     ///< Orders each sequence.
  std::string labels;   ///< Known states; a missing cell is unknown.
  std::string weights;  ///< Each sequence's weight, the same in all its rows.
  /// Numbers that the transitions depend on. They follow the regressors, and a model that
  /// has them remembers them among its columns.
  std::vector<std::string> covariates;
  /// The family of the columns that `families` does not name. Text is categorical, and so by
  /// default are numbers with only two values.
  std::string family;
  std::map<std::string, std::string> families;  ///< By column.
  DateOrder dates = DateOrder::automatic;
  Gaps gaps = Gaps::missing;
  /// The columns, symbols and states of an existing model, which the data then have to match; its
  /// `by` and `time` are defaults. Take it from `full_schema`.
  std::optional<Schema> model;
  /// Whether messages advise `--by` or `by=`.
  bool command_line = false;
  /// Whether to read and keep Dataset::times, as pictures need them.
  bool keep_times = false;

  /// An option as the user would write it.
  std::string spell(std::string_view option, std::string_view value = "") const;
};

/// The model's schema with an entry for every column, and a name for every state: by default its
/// number, counted from 0. The states of a model that is not exact are too many to name.
Schema full_schema(const Hmm& model);

/// A table as a model takes it: grouped into sequences, ordered in time, with symbols as numbers.
///
/// The table has rows and the dataset has steps. They differ when rows were moved, or when steps
/// were added for gaps in time.
class Dataset {
 public:
  /// Throws Error with the place and the cause.
  explicit Dataset(Table table, const Choices& choices = {});

  /// With the labels and weights. It borrows from this object.
  Sequences sequences() const;
  /// What a model of these data should remember. Its states are those that the labels name.
  const Schema& schema() const { return schema_; }
  /// One for each column, as EmissionShape takes them.
  const std::vector<std::string>& families() const { return families_; }
  /// How many of its columns were chosen as regressors.
  std::size_t regressors() const { return regressors_; }
  /// How many of the last columns Choices::covariates named.
  std::size_t covariates() const { return covariates_; }
  /// One for each sequence, in order of first appearance; by default its number, counted from 0.
  const std::vector<std::string>& ids() const { return ids_; }
  /// The column that orders the rows or plainly indexes them, if there is one.
  const std::string& index() const { return index_; }
  /// That column as a number for each row of the table. It is empty unless Choices::keep_times
  /// asked for it and every cell is a number or a date.
  const TableColumn& times() const { return times_; }
  const std::vector<std::string>& warnings() const { return source_.warnings; }
  const Position& position() const { return source_.position; }

  /// Of the table.
  std::size_t rows() const { return rows_; }
  std::size_t step_of(std::size_t row) const { return steps_.empty() ? row : steps_[row]; }
  /// Results for each step as results for each row of the table.
  Matrix in_input_order(Matrix results) const;
  Buffer<State> in_input_order(Buffer<State> states) const;

  /// Where a step came from, such as "sales.csv, line 212".
  std::string place(std::size_t step) const;

  /// Returns `work()`. A DataError or ImpossibleSequence that it throws keeps its type, and gets a
  /// message with the place, the column's name and the sequence's id.
  template <class Work>
  auto explaining(Work work) const {
    try {
      return work();
    } catch (Error& error) {
      restate(error);
      throw;
    }
  }

 private:
  /// The row at that step or, in a gap, the next.
  std::size_t row_at(std::size_t step) const;
  void restate(Error& error) const;

  Table source_;  ///< Without its columns.
  std::size_t rows_ = 0;
  std::size_t covariates_ = 0;
  std::variant<Buffer<double>, Buffer<float>, Buffer<std::uint8_t>> values_;
  std::vector<std::size_t> lengths_;
  Buffer<std::size_t> steps_;  ///< Empty when each row is its own step.
  Buffer<State> labels_;
  std::vector<double> weights_;
  Schema schema_;
  std::vector<std::string> families_;
  std::size_t regressors_ = 0;
  std::vector<std::string> ids_;
  std::string index_;
  TableColumn times_;
};

/// `fit` with the dataset's schema and families, and with its warnings put before the fit's own.
Fit fit(const Dataset& data, FitOptions options = {});

}  // namespace onegin
