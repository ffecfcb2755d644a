#include "emissions/families/incomplete_rows.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/numbers.hpp"
#include "kernels/moments.hpp"

namespace onegin {

IncompleteRows::IncompleteRows(const Tiles& rows, std::size_t states)
    : rows_(rows),
      states_(states),
      list_(rows.count * lanes),
      values_(rows.count * rows.columns * lanes),
      gaps_(values_.size()) {
  find_rows();
  const std::size_t columns = rows.columns;
  packed_ = {values_.data(), divide_up(partial_, lanes), columns, columns * lanes, true};
  std::fill_n(gaps_.data(), packed_.count * packed_.stride, not_a_number);
  for (std::size_t index = 0; index < packed_.count * lanes; ++index) {
    const std::size_t row = list_[std::min(index, partial_ - 1)].row;
    const std::size_t first = index / lanes * packed_.stride + index % lanes;
    std::size_t next_gap = first;
    for (std::size_t column = 0; column < columns; ++column) {
      const double value = rows.at(row / lanes, column)[row % lanes];
      values_[first + column * lanes] = value;
      // Writing every column and stepping on only after a gap needs no branch.
      gaps_[next_gap] = static_cast<double>(column);
      next_gap += std::isnan(value) ? lanes : 0;
    }
    if (next_gap < first + packed_.stride) gaps_[next_gap] = not_a_number;
  }
}

void IncompleteRows::find_rows() {
  for (std::size_t tile = 0; tile < rows_.count; ++tile) {
    std::array<std::uint32_t, lanes> gaps{};
    for (std::size_t index = 0; index < rows_.columns * lanes; ++index) {
      gaps[index % lanes] += std::isnan(rows_.at(tile, 0)[index]) ? 1 : 0;
    }
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      list_[tile * lanes + lane] = {gaps[lane], static_cast<std::uint32_t>(tile * lanes + lane)};
    }
  }
  Entry* const first = list_.data();
  Entry* end = first + list_.size();
  const auto is_complete = [](Entry entry) { return entry.gaps == 0; };
  if (4 * std::count_if(first, end, is_complete) > end - first)
    end = std::remove_if(first, end, is_complete);
  std::sort(first, end, [](Entry left, Entry right) { return left.gaps < right.gaps; });
  count_ = end - first;
  partial_ = std::count_if(first, end, [&](Entry entry) { return entry.gaps < rows_.columns; });
}

void IncompleteRows::log_likelihoods(std::size_t state, const kernels::Normal& normal,
                                     double* out) const {
  const Scratch logs(packed_.count * lanes);
  kernels::marginal_gaussian({packed_, gaps_.data()}, normal, logs.data());
  for (std::size_t index = 0; index < count_; ++index) {
    out[place(list_[index].row, state)] = index < partial_ ? logs[index] : 0;
  }
}

void IncompleteRows::accumulate(std::size_t state, const kernels::Normal& normal,
                                const double* weights, double* record) const {
  const Scratch packed_weights(packed_.count * lanes);
  for (std::size_t index = 0; index < packed_weights.size(); ++index) {
    packed_weights[index] = index < partial_ ? weights[place(list_[index].row, state)] : 0;
  }
  const Scratch completed(packed_.count * packed_.stride);
  kernels::complete_gaussian({packed_, gaps_.data()}, normal, packed_weights.data(),
                             completed.data(), record + 1 + packed_.columns);
  kernels::joint_moments({completed.data(), packed_.count, packed_.columns, packed_.stride},
                         {packed_weights.data(), 1}, normal.mean, record);
}

void IncompleteRows::accumulate_others(const double* weights, const double* means,
                                       double* records) const {
  if (has_all_rows()) return;
  const std::size_t stride = packed_.stride;
  const Scratch filled(rows_.count * stride);
  for (std::size_t tile = 0; tile < rows_.count; ++tile) {
    std::replace_copy_if(
        rows_.at(tile, 0), rows_.at(tile, 0) + stride, &filled[tile * stride],
        [](double value) { return std::isnan(value); }, 0.0);
  }
  const Scratch kept(rows_.count * states_ * lanes);
  std::copy_n(weights, kept.size(), kept.data());
  for (std::size_t index = 0; index < count_; ++index) {
    for (std::size_t state = 0; state < states_; ++state) kept[place(list_[index].row, state)] = 0;
  }
  kernels::joint_moments({filled.data(), rows_.count, rows_.columns, stride},
                         {kept.data(), states_}, means, records);
}

}  // namespace onegin
