#include "emissions/incomplete_rows.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/numbers.hpp"
#include "kernels/gaussian.hpp"
#include "kernels/moments.hpp"

namespace onegin {

IncompleteRows::IncompleteRows(const Tiles& rows, std::size_t states)
    : rows_(rows),
      states_(states),
      list_(rows.count * lanes),
      values_(rows.count * rows.columns * lanes) {
  const std::size_t columns = rows.columns;
  for (std::size_t tile = 0; tile < rows.count; ++tile) {
    std::array<std::size_t, lanes> gaps{};
    for (std::size_t index = 0; index < columns * lanes; ++index) {
      gaps[index % lanes] += std::isnan(rows.at(tile, 0)[index]) ? 1 : 0;
    }
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      if (gaps[lane] == 0) continue;
      list_[count_] = tile * lanes + lane;
      if (gaps[lane] < columns) std::swap(list_[partial_++], list_[count_]);
      ++count_;
    }
  }
  packed_ = {values_.data(), divide_up(partial_, lanes), columns, columns * lanes, true};
  for (std::size_t index = 0; index < packed_.count * lanes; ++index) {
    const std::size_t row = list_[std::min(index, partial_ - 1)];
    double* to = &values_[index / lanes * packed_.stride + index % lanes];
    for (std::size_t column = 0; column < columns; ++column) {
      to[column * lanes] = rows.at(row / lanes, column)[row % lanes];
    }
  }
}

void IncompleteRows::log_likelihoods(std::size_t state, const double* mean,
                                     const double* covariance, double* out) const {
  const Scratch logs(packed_.count * lanes);
  kernels::marginal_gaussian(packed_, mean, covariance, logs.data());
  for (std::size_t index = 0; index < count_; ++index) {
    out[place(list_[index], state)] = index < partial_ ? logs[index] : 0;
  }
}

void IncompleteRows::accumulate(std::size_t state, const double* mean, const double* covariance,
                                const double* weights, double* record) const {
  const Scratch packed_weights(packed_.count * lanes);
  for (std::size_t index = 0; index < packed_weights.size(); ++index) {
    packed_weights[index] = index < partial_ ? weights[place(list_[index], state)] : 0;
  }
  const Scratch completed(packed_.count * packed_.stride);
  kernels::complete_gaussian(packed_, mean, covariance, packed_weights.data(), completed.data(),
                             record + 1 + packed_.columns);
  kernels::joint_moments({completed.data(), packed_.count, packed_.columns, packed_.stride},
                         {packed_weights.data(), 1}, mean, record);
}

void IncompleteRows::accumulate_others(const double* weights, const double* means,
                                       double* records) const {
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
    for (std::size_t state = 0; state < states_; ++state) kept[place(list_[index], state)] = 0;
  }
  kernels::joint_moments({filled.data(), rows_.count, rows_.columns, stride},
                         {kept.data(), states_}, means, records);
}

}  // namespace onegin
