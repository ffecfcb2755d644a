#include "emissions/observed.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "emissions/conditional/history.hpp"
#include "kernels/exponentiate.hpp"

namespace onegin {
namespace {

bool takes_infinities(const Emissions& emissions, const Tiles& rows) {
  for (std::size_t column = 0; column < rows.columns; ++column) {
    for (const double value : {-infinity, infinity}) {
      if (emissions.objection(column, value).empty()) continue;
      for (std::size_t tile = 0; tile < rows.count; ++tile) {
        const double* values = rows.at(tile, column);
        if (std::find(values, values + lanes, value) != values + lanes) return false;
      }
    }
  }
  return true;
}

}  // namespace

Observed::Observed(const Emissions& emissions, const Sequences& data,
                   std::span<const std::size_t> reported)
    : emissions_(emissions), data_(data), reported_(reported) {
  if (data.columns() != emissions.columns()) {
    fail("the data have {} column{}, but the model has {}", data.columns(),
         data.columns() == 1 ? "" : "s", emissions.columns());
  }
  if (const Cuts* cuts = data.cuts(); cuts != nullptr && !cuts->entry.empty() &&
                                      cuts->earlier.size() != emissions.lags() * data.columns()) {
    fail("a model with lags needs the rows before this piece; keep each sequence in one piece");
  }
  const auto states = static_cast<State>(
      reported.empty() ? emissions.states()
                       : *std::max_element(reported.begin(), reported.end()) + 1);
  for (std::size_t row = 0; row < data.labels().size(); ++row) {
    const State label = data.labels()[row];
    if (label < unlabelled || label >= states) {
      fail("row {} is labelled with state {}, but the states are 0 to {}", row, label, states - 1);
    }
  }
}

/// `use` returns whether the emissions took the values.
template <class Use>
void Observed::with_tiles(const kernels::Block& block, Use use) const {
  const std::size_t stride = columns() * lanes;
  const Scratch<> values(block.tiles * stride);
  const kernels::Irregular found = kernels::gather(
      {data_.values(), data_.type(), data_.rows(), columns()}, block, values.data());
  const Tiles rows{values.data(), block.tiles, columns(), stride, found.missing};
  if (found.infinite && !takes_infinities(emissions_, rows)) refuse();
  const std::size_t lags = emissions_.lags();
  if (!(lags == 0 ? use(rows) : use(LaggedTiles(data_, block, rows, lags).rows()))) refuse();
}

void Observed::log_likelihoods(const kernels::Block& block, double* out) const {
  with_tiles(block, [&](const Tiles& rows) { return emissions_.log_likelihoods(rows, out); });
  if (!data_.labels().empty()) apply_labels(block, out);
}

void Observed::likelihoods(const kernels::Block& block, double* out, double* offsets) const {
  if (data_.labels().empty()) {
    return with_tiles(
        block, [&](const Tiles& rows) { return emissions_.likelihoods(rows, out, offsets); });
  }
  log_likelihoods(block, out);
  kernels::exponentiate(out, block.tiles, emissions_.states(), offsets);
}

std::vector<Section> Observed::statistics_layout() const { return emissions_.statistics_layout(); }

void Observed::accumulate(const kernels::Block& block, const double* weights,
                          std::span<double> statistics) const {
  with_tiles(block, [&](const Tiles& rows) {
    emissions_.accumulate(rows, weights, statistics);
    return true;
  });
}

void Observed::apply_labels(const kernels::Block& block, double* logs) const {
  const std::size_t states = emissions_.states();
  for (std::size_t tile = 0; tile < block.tiles; ++tile) {
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const State label = data_.labels()[std::min(block.first[lane] + tile, data_.rows() - 1)];
      if (label == unlabelled) continue;
      double* row = logs + tile * states * lanes + lane;
      for (std::size_t state = 0; state < states; ++state) {
        const auto own = static_cast<State>(reported_.empty() ? state : reported_[state]);
        if (own != label) row[state * lanes] = -infinity;
      }
    }
  }
}

void Observed::refuse() const {
  for (std::size_t row = 0; row < data_.rows(); ++row) {
    for (std::size_t column = 0; column < columns(); ++column) {
      const double value = data_.value(row, column);
      const std::string cause = std::isnan(value) ? "" : emissions_.objection(column, value);
      if (!cause.empty()) throw DataError(row, column, cause);
    }
  }
  fail("the emissions refused the data without objecting to any value");
}

}  // namespace onegin
