#include <algorithm>

#include "base/numbers.hpp"
#include "onegin/pieces.hpp"

namespace onegin {

void CorpusExcerpt::add(const Sequences& piece, std::size_t corpus_rows) {
  constexpr std::size_t longest_stretch = 1024;
  constexpr std::size_t shortest_stretch = 32;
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
