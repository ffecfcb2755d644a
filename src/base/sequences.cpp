#include "onegin/sequences.hpp"

#include <cmath>

#include "base/fail.hpp"
#include "base/value_type.hpp"

namespace onegin {

Sequences::Sequences(const void* values, ValueType type, std::size_t rows, std::size_t columns,
                     std::span<const std::size_t> lengths)
    : values_(values), type_(type), columns_(columns) {
  if (lengths.empty()) lengths = {&rows, 1};
  offsets_.reserve(lengths.size() + 1);
  offsets_.push_back(0);
  for (const std::size_t length : lengths) {
    if (length > rows - offsets_.back()) {
      fail("the lengths add up to more than the {} rows of the data", rows);
    }
    offsets_.push_back(offsets_.back() + length);
  }
  if (offsets_.back() != rows) {
    fail("the lengths add up to {}, but the data have {} rows", offsets_.back(), rows);
  }
}

Sequences::Sequences(const Matrix& values, std::span<const std::size_t> lengths)
    : Sequences(values.values().data(), ValueType::float64, values.rows(), values.columns(),
                lengths) {}

Sequences Sequences::with_labels(std::span<const State> labels) const {
  if (!labels.empty() && labels.size() != rows()) {
    fail("there are {} labels for {} rows", labels.size(), rows());
  }
  Sequences labelled = *this;
  labelled.labels_ = labels;
  return labelled;
}

Sequences Sequences::with_weights(std::span<const double> weights) const {
  if (!weights.empty() && weights.size() != count()) {
    fail("there are {} weights for {} sequences", weights.size(), count());
  }
  for (std::size_t index = 0; index < weights.size(); ++index) {
    if (!std::isfinite(weights[index]) || weights[index] < 0) {
      fail("sequence {} has weight {}; a weight is finite and not negative", index, weights[index]);
    }
  }
  Sequences weighted = *this;
  weighted.weights_ = weights;
  return weighted;
}

Sequences Sequences::with_cuts(Cuts& cuts) const {
  if ((!cuts.entry.empty() && offsets_[1] == 0) ||
      (!cuts.exit.empty() && offsets_[count() - 1] == rows())) {
    fail("a piece cannot be cut in an empty sequence");
  }
  Sequences piece = *this;
  piece.cuts_ = &cuts;
  return piece;
}

double Sequences::value(std::size_t row, std::size_t column) const {
  return with_typed(values_, type_, [&](const auto* values) {
    return static_cast<double>(values[row * columns_ + column]);
  });
}

}  // namespace onegin
