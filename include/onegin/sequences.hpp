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

  std::size_t rows() const { return offsets_.back(); }
  std::size_t columns() const { return columns_; }
  /// The number of sequences.
  std::size_t count() const { return offsets_.size() - 1; }
  /// Sequence s holds the rows from offsets()[s] up to offsets()[s + 1].
  std::span<const std::size_t> offsets() const { return offsets_; }
  std::span<const State> labels() const { return labels_; }
  std::span<const double> weights() const { return weights_; }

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
};

}  // namespace onegin
