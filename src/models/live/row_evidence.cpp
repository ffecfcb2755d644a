#include "models/live/row_evidence.hpp"

#include <numeric>

#include "kernels/exponentiate.hpp"

namespace onegin {

using kernels::Arithmetic;

RowEvidence::RowEvidence(const Emissions& emissions, const Sequences& data)
    : observed_(emissions, data), states_(emissions.states()), logs_(states_ * lanes) {}

double RowEvidence::load(Arithmetic arithmetic, std::size_t row, double* out) {
  if (row >= end_) {
    kernels::Block block;
    block.tiles = 1;
    std::iota(block.first.begin(), block.first.end(), row);
    observed_.log_likelihoods(block, logs_.data());
    end_ = row + lanes;
  }
  const std::size_t lane = row + lanes - end_;
  if (arithmetic == Arithmetic::scaled)
    return kernels::exponentiate_lane(&logs_[lane], states_, out);
  if (arithmetic == Arithmetic::wide) return load_wide(lane, out);
  for (std::size_t state = 0; state < states_; ++state) out[state] = logs_[state * lanes + lane];
  return 0;
}

double RowEvidence::load_wide(std::size_t lane, double* out) const {
  const Scratch<> tile((2 * states_ + 1) * lanes);
  double* offsets = &tile[2 * states_ * lanes];
  kernels::exponentiate_wide(logs_.data(), 1, states_, tile.data(), offsets);
  for (std::size_t at = 0; at < 2 * states_; ++at) out[at] = tile[at * lanes + lane];
  return offsets[lane];
}

}  // namespace onegin
