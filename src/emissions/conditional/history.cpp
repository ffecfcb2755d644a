#include "emissions/conditional/history.hpp"

#include <algorithm>
#include <cmath>

#include "base/numbers.hpp"
#include "base/value_type.hpp"

namespace onegin {
namespace {

/// Empty unless the data are a piece that continues a sequence.
std::span<const double> rows_before(const Sequences& data) {
  const Cuts* cuts = data.cuts();
  return cuts == nullptr || cuts->entry.empty() ? std::span<const double>() : cuts->earlier;
}

}  // namespace

LaggedTiles::LaggedTiles(const Sequences& data, const kernels::Block& block, const Tiles& rows,
                         std::size_t lags)
    : lags_(lags),
      half_(rows.columns * lanes),
      values_((lags + rows.count) * 2 * half_),
      rows_{&values_[(lags - 1) * 2 * half_], rows.count, rows.columns, 2 * half_, rows.missing} {
  for (std::size_t tile = 0; tile < rows.count; ++tile) {
    std::copy_n(rows.at(tile, 0), half_, previous(lags - 1 + tile) - half_);
    std::copy_n(rows.at(tile, 0), half_, previous(lags + tile));
  }
  add_history(data, block);
  mark_starts(data, block);
}

void LaggedTiles::add_history(const Sequences& data, const kernels::Block& block) {
  const std::span<const double> before = rows_before(data);
  with_typed(data.values(), data.type(), [&](const auto* values) {
    for (std::size_t tile = 0; tile < lags_; ++tile) {
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        const std::size_t later = block.first[lane] + tile;
        const bool outside = later < lags_ && !before.empty();
        const std::size_t row = std::max(later, lags_) - lags_;
        const auto* from = values + std::min(row, data.rows() - 1) * rows_.columns;
        for (std::size_t column = 0; column < rows_.columns; ++column) {
          const auto value =
              outside ? before[later * rows_.columns + column] : static_cast<double>(from[column]);
          // An infinity is refused in the block that holds its own row.
          previous(tile)[column * lanes + lane] = std::isfinite(value) ? value : not_a_number;
          rows_.missing = rows_.missing || !std::isfinite(value);
        }
      }
    }
  });
}

void LaggedTiles::mark_starts(const Sequences& data, const kernels::Block& block) {
  const std::span<const std::size_t> starts =
      data.offsets().first(data.count()).subspan(rows_before(data).empty() ? 0 : 1);
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    const std::size_t first = block.first[lane];
    auto start = std::lower_bound(starts.begin(), starts.end(), std::max(first + 1, lags_) - lags_);
    for (; start != starts.end() && *start < first + block.tiles; ++start) {
      double* cells = previous(*start + lags_ - 1 - first) + lane;
      for (std::size_t column = 0; column < rows_.columns; ++column) {
        cells[column * lanes] = not_a_number;
      }
      rows_.missing = true;
    }
  }
}

}  // namespace onegin
