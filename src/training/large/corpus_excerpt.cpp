#include <algorithm>
#include <set>
#include <vector>

#include "base/numbers.hpp"
#include "base/value_type.hpp"
#include "onegin/pieces.hpp"

namespace onegin {
namespace {

constexpr std::size_t longest_stretch = 1024;
constexpr std::size_t shortest_stretch = 32;

/// A column's least and greatest value, and their rows.
struct Extremes {
  double least = infinity;
  double greatest = -infinity;
  std::size_t least_at = 0;
  std::size_t greatest_at = 0;
};

std::vector<Extremes> extremes_of(const Sequences& data) {
  std::vector<Extremes> found(data.columns());
  with_typed(data.values(), data.type(), [&](const auto* values) {
    for (std::size_t row = 0; row < data.rows(); ++row) {
      for (Extremes& own : found) {
        const auto value = static_cast<double>(*values++);
        if (value < own.least) own = {value, own.greatest, row, own.greatest_at};
        if (value > own.greatest) own = {own.least, value, own.least_at, row};
      }
    }
  });
  return found;
}

/// The rows of a piece whose values lie furthest beyond those of the excerpt.
std::set<std::size_t> rows_beyond(const Sequences& piece, const Sequences& excerpt) {
  const std::vector<Extremes> own = extremes_of(piece);
  const std::vector<Extremes> known = extremes_of(excerpt);
  std::set<std::size_t> rows;
  for (std::size_t column = 0; column < own.size(); ++column) {
    if (own[column].least < known[column].least) rows.insert(own[column].least_at);
    if (own[column].greatest > known[column].greatest) rows.insert(own[column].greatest_at);
  }
  return rows;
}

}  // namespace

void CorpusExcerpt::add(const Sequences& piece, std::size_t corpus_rows) {
  columns = piece.columns();
  const std::size_t wanted = std::clamp<std::size_t>((1 << 21) / columns, 1 << 14, 1 << 18);
  const std::size_t share = std::min(piece.rows(), divide_up(piece.rows() * wanted, corpus_rows));
  const std::size_t stretch = std::clamp(share, shortest_stretch, longest_stretch);
  const std::size_t stride = divide_up(piece.rows(), divide_up(share, stretch));
  const std::span<const std::size_t> offsets = piece.offsets();
  for (std::size_t place = 0, row = 0; place < piece.rows(); place += stride) {
    auto next = std::upper_bound(offsets.begin(), offsets.end(), place);
    // Short sequences are taken whole, as some models hold only from their beginning.
    row = std::max(row, place - next[-1] <= stretch ? next[-1] : place);
    for (const std::size_t goal = std::min(row + stretch, piece.rows()); row < goal; ++next) {
      if (*next <= row) continue;
      const std::size_t end = *next <= goal + stretch ? *next : goal;
      if (piece.weights().empty() || piece.weights()[next - offsets.begin() - 1] > 0)
        copy(piece, row, end);
      row = end;
    }
  }
  // A family is shaped by the range of its column, as by a rare zero or the largest count.
  for (const std::size_t row : rows_beyond(piece, sequences())) {
    const auto next = std::upper_bound(offsets.begin(), offsets.end(), row);
    const bool whole = *next - next[-1] <= longest_stretch;
    copy(piece, whole ? next[-1] : row, whole ? *next : row + 1);
  }
}

void CorpusExcerpt::copy(const Sequences& piece, std::size_t first, std::size_t end) {
  lengths.push_back(end - first);
  for (std::size_t row = first; row < end; ++row) {
    for (std::size_t column = 0; column < columns; ++column)
      values.push_back(piece.value(row, column));
    if (!piece.labels().empty()) labels.push_back(piece.labels()[row]);
  }
}

Sequences CorpusExcerpt::sequences() const {
  return Sequences(values.data(), ValueType::float64, values.size() / columns, columns, lengths)
      .with_labels(labels);
}

}  // namespace onegin
