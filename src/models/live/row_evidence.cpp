#include "models/live/row_evidence.hpp"

#include <numeric>

#include "emissions/observed.hpp"
#include "kernels/exponentiate.hpp"

namespace onegin {

using kernels::Arithmetic;

void RowEvidence::evaluate(std::size_t first) {
  if (data_.rows() > 1 || emissions_.lags() > 0 || !evaluate_lone_row()) {
    kernels::Block block{.tiles = 1};
    std::iota(block.first.begin(), block.first.end(), first);
    Observed(emissions_, data_).log_likelihoods(block, tiles_.data());
  }
  end_ = first + lanes;
}

/// The short way for the one row of a step. Returns false if it needs a closer look.
bool RowEvidence::evaluate_lone_row() const {
  static constexpr kernels::Block only_row{.tiles = 1};
  const std::size_t columns = data_.columns();
  double* values = &tiles_[states_ * lanes];
  const kernels::Irregular found =
      kernels::gather({data_.values(), data_.type(), 1, columns}, only_row, values);
  return !found.infinite &&
         emissions_.log_likelihoods({values, 1, columns, columns * lanes, found.missing},
                                    tiles_.data());
}

double RowEvidence::load(Arithmetic arithmetic, std::size_t row, double* out) {
  const double* own = logs(row);
  if (arithmetic == Arithmetic::scaled) return kernels::exponentiate_lane(own, states_, out);
  if (arithmetic == Arithmetic::wide) return load_wide(own - tiles_.data(), out);
  for (std::size_t state = 0; state < states_; ++state) out[state] = own[state * lanes];
  return 0;
}

double RowEvidence::load_wide(std::size_t lane, double* out) const {
  const Scratch<> tile((2 * states_ + 1) * lanes);
  double* offsets = &tile[2 * states_ * lanes];
  kernels::exponentiate_wide(tiles_.data(), 1, states_, tile.data(), offsets);
  for (std::size_t at = 0; at < 2 * states_; ++at) out[at] = tile[at * lanes + lane];
  return offsets[lane];
}

}  // namespace onegin
