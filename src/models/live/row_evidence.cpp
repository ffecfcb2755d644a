#include "models/live/row_evidence.hpp"

#include <numeric>

#include "kernels/exponentiate.hpp"

namespace onegin {

using kernels::Arithmetic;

RowEvidence::RowEvidence(const Emissions& emissions, const Sequences& data)
    : observed_(emissions, data),
      states_(emissions.states()),
      tiles_(3 * (1 + 2 * states_) * lanes) {}

double RowEvidence::load(Arithmetic arithmetic, std::size_t row, double* out) {
  double* tile = tile_of(arithmetic);
  std::size_t& end = ends_[static_cast<std::size_t>(arithmetic)];
  if (row >= end) {
    evaluate(arithmetic, row, tile);
    end = row + lanes;
  }
  const double* lane = tile + (row + lanes - end);
  for (std::size_t at = 0; at < kernels::planes(arithmetic) * states_; ++at) {
    out[at] = lane[(1 + at) * lanes];
  }
  return arithmetic == Arithmetic::best ? 0 : *lane;
}

void RowEvidence::evaluate(Arithmetic arithmetic, std::size_t first, double* tile) const {
  kernels::Block block{.tiles = 1};
  std::iota(block.first.begin(), block.first.end(), first);
  if (arithmetic == Arithmetic::scaled) return observed_.likelihoods(block, tile + lanes, tile);
  if (arithmetic == Arithmetic::best) return observed_.log_likelihoods(block, tile + lanes);
  const Scratch<> logs(states_ * lanes);
  observed_.log_likelihoods(block, logs.data());
  kernels::exponentiate_wide(logs.data(), 1, states_, tile + lanes, tile);
}

}  // namespace onegin
