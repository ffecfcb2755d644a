#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <vector>

#include "onegin/matrix.hpp"

namespace onegin {

/// A hidden state, counted from 0.
using State = std::int32_t;

/// The label of a row whose state is not known.
inline constexpr State unlabelled = -1;

enum class ValueType { float64, float32, int64, int32, uint8 };

/// The ends of one piece of data that are run in several (docs/large-data.md).
///
/// A piece begins with the last row of the piece before, which holds their sequence together. That
/// row's results and counts belong to the later piece. Each vector has a logarithm for each state
/// of the model's expansion, and leaves out the emission of the shared row.
struct Cuts {
  std::vector<double> entry;  ///< What the piece before `reached`; none for the first piece.
  /// What the next piece `returned`; none for the last piece, and zeros while it is not known.
  std::vector<double> exit;
  std::vector<double> reached;  ///< Receives the forward weights at the last row.
  /// Receives the backward weights at the first row, or from `viterbi` the state of the best path.
  std::vector<double> returned;
  /// The rows before the first, as many as the model has lags: NaN where its sequence has none.
  std::vector<double> earlier;
};

/// Rows of observations, divided into sequences.
///
/// The values are borrowed, so they must outlive this object. They are stored row by row, one
/// sequence after another. A symbol is its index in the alphabet, and NaN is a missing value.
class Sequences {
 public:
  /// `lengths` must add up to `rows`; with none, the rows are one sequence.
  Sequences(const void* values, ValueType type, std::size_t rows, std::size_t columns,
            std::span<const std::size_t> lengths = {});

  /// One column, from a vector, array or span of any type in ValueType.
  template <class Values>
  requires requires(const Values& values) { std::data(values); }
  Sequences(const Values& values,  // NOLINT(google-explicit-constructor): a view, like std::span
            std::span<const std::size_t> lengths = {})
      : Sequences(std::data(values), type_of(std::data(values)), std::size(values), 1, lengths) {}

  Sequences(const Matrix& values,  // NOLINT(google-explicit-constructor): a view, like std::span
            std::span<const std::size_t> lengths = {});

  /// The same data with a borrowed state, or `unlabelled`, for each row. Only paths that agree with
  /// the labels count.
  Sequences with_labels(std::span<const State> labels) const;

  /// The same data with a borrowed weight for each sequence: in training, a sequence of weight 2
  /// counts as two copies.
  Sequences with_weights(std::span<const double> weights) const;

  /// The same data as a piece with borrowed ends, which a model's `log_likelihood`, `statistics`,
  /// `posteriors` and `viterbi` read and write. Their results over all the pieces add up exactly.
  Sequences with_cuts(Cuts& cuts) const;

  std::size_t rows() const { return offsets_.back(); }
  std::size_t columns() const { return columns_; }
  /// The number of sequences.
  std::size_t count() const { return offsets_.size() - 1; }
  /// Sequence s holds the rows from offsets()[s] up to offsets()[s + 1].
  std::span<const std::size_t> offsets() const { return offsets_; }
  std::span<const State> labels() const { return labels_; }
  std::span<const double> weights() const { return weights_; }
  /// Null unless these data are a piece.
  Cuts* cuts() const { return cuts_; }

  double value(std::size_t row, std::size_t column) const;
  const void* values() const { return values_; }
  ValueType type() const { return type_; }

 private:
  static ValueType type_of(const double* /*values*/) { return ValueType::float64; }
  static ValueType type_of(const float* /*values*/) { return ValueType::float32; }
  static ValueType type_of(const std::int64_t* /*values*/) { return ValueType::int64; }
  static ValueType type_of(const std::int32_t* /*values*/) { return ValueType::int32; }
  static ValueType type_of(const std::uint8_t* /*values*/) { return ValueType::uint8; }

  const void* values_;
  ValueType type_;
  std::size_t columns_;
  std::vector<std::size_t> offsets_;
  std::span<const State> labels_;
  std::span<const double> weights_;
  Cuts* cuts_ = nullptr;
};

}  // namespace onegin
