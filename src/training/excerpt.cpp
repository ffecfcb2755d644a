#include "training/excerpt.hpp"

#include <algorithm>

namespace onegin::training {

std::vector<Piece> cut(const Sequences& data, std::size_t longest) {
  std::vector<Piece> pieces;
  for (std::size_t sequence = 0; sequence < data.count(); ++sequence) {
    if (!data.weights().empty() && data.weights()[sequence] == 0) continue;
    const std::size_t end = data.offsets()[sequence + 1];
    for (std::size_t first = data.offsets()[sequence]; first < end; first += longest) {
      pieces.push_back({sequence, first, std::min(longest, end - first)});
    }
  }
  return pieces;
}

Excerpt::Excerpt(const Sequences& data, std::span<const Piece> pieces)
    : sequences_(copy(data, pieces)) {}

Sequences Excerpt::copy(const Sequences& data, std::span<const Piece> pieces) {
  std::vector<std::size_t> lengths;
  std::size_t rows = 0;
  const Piece* previous = nullptr;
  for (const Piece& piece : pieces) {
    if (previous == nullptr || previous->sequence != piece.sequence ||
        previous->first + previous->length != piece.first) {
      lengths.push_back(0);
      if (!data.weights().empty()) weights_.push_back(data.weights()[piece.sequence]);
    }
    for (std::size_t row = piece.first; row < piece.first + piece.length; ++row) {
      for (std::size_t column = 0; column < data.columns(); ++column) {
        values_.push_back(data.value(row, column));
      }
      if (!data.labels().empty()) labels_.push_back(data.labels()[row]);
    }
    lengths.back() += piece.length;
    rows += piece.length;
    previous = &piece;
  }
  const Sequences copied(values_.data(), ValueType::float64, rows, data.columns(), lengths);
  return copied.with_labels(labels_).with_weights(weights_);
}

}  // namespace onegin::training
