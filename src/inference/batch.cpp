#include "inference/batch.hpp"

#include <algorithm>

#include "base/numbers.hpp"
#include "base/scratch.hpp"
#include "kernels/exponentiate.hpp"
#include "kernels/mixture.hpp"

namespace onegin::inference {
namespace {

std::size_t remaining(std::size_t total, std::size_t done, std::size_t most) {
  return std::min(total - std::min(total, done), most);
}

kernels::Block deal(std::size_t first, std::size_t count) {
  kernels::Block block{.tiles = divide_up(count, lanes)};
  for (std::size_t lane = 0; lane < lanes; ++lane) block.first[lane] = first + lane * block.tiles;
  return block;
}

/// Puts `count` rows of `size` values, dealt out over the lanes, back in their order.
void collect(const double* tiles, std::size_t count, std::size_t size, double* rows) {
  const std::size_t share = divide_up(count, lanes);
  kernels::PerLane<double*> out;
  kernels::PerLane<std::size_t> counts;
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    out[lane] = rows + std::min(lane * share, count) * size;
    counts[lane] = remaining(count, lane * share, share) * size;
  }
  kernels::scatter(tiles, out, counts);
}

}  // namespace

Batch::Batch(const Problem& problem, Legs legs, Arithmetic arithmetic)
    : problem_(problem), legs_(legs), arithmetic_(arithmetic), plane_(problem.nodes() * width()) {
  constexpr std::size_t values_per_lane = 128;  // 16 KB for each array of a block.
  // Sums over a block's rows need some length to be efficient, but a lone leg has 16 to a tile.
  const std::size_t least = width() == 1 || problem.nodes() > 1024 ? 1 : 8;
  const std::size_t widest = std::max(problem.nodes(), problem.evidence.columns());
  const std::size_t tiles = std::clamp<std::size_t>(values_per_lane / widest, least, 64);
  block_ = std::min(steps(), tiles * lanes / width());
}

kernels::Block Batch::rows_of(std::size_t step, std::size_t count) const {
  if (width() == 1) return deal(legs_.front()->first + step, count);
  kernels::Block block{.tiles = count};
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    const bool running = lane < legs_.size() && step < legs_[lane]->rows;
    block.first[lane] = legs_[running ? lane : 0]->first + step;
  }
  return block;
}

void Batch::evaluate(const kernels::Block& block, double* emissions, double* offsets) const {
  const Evidence& evidence = problem_.evidence;
  if (arithmetic_ == Arithmetic::scaled) return evidence.likelihoods(block, emissions, offsets);
  if (arithmetic_ == Arithmetic::best) return evidence.log_likelihoods(block, emissions);
  const Scratch<> logs(block.tiles * states() * lanes);
  evidence.log_likelihoods(block, logs.data());
  kernels::exponentiate_wide(logs.data(), block.tiles, states(), emissions, offsets);
}

void Batch::load(std::size_t step, std::size_t count, double* emissions, double* offsets) const {
  const kernels::Block block = rows_of(step, count);
  if (width() == lanes) return evaluate(block, emissions, offsets);
  const Scratch<> dealt_emissions(block.tiles * lanes * emission_stride());
  const Scratch<> dealt_offsets(block.tiles * lanes);
  evaluate(block, dealt_emissions.data(), dealt_offsets.data());
  collect(dealt_emissions.data(), count, emission_stride(), emissions);
  if (arithmetic_ != Arithmetic::best) collect(dealt_offsets.data(), count, 1, offsets);
}

void Batch::accumulate(std::size_t step, std::size_t count, double* posteriors,
                       std::span<double> statistics) const {
  const kernels::Block block = rows_of(step, count);
  if (width() == lanes) return problem_.evidence.accumulate(block, posteriors, statistics);
  std::fill_n(posteriors + count * states(), states(), 0.0);  // The weight of the padding.
  const Scratch<> dealt(block.tiles * states() * lanes);
  kernels::gather({posteriors, ValueType::float64, count + 1, states()}, deal(0, count),
                  dealt.data());
  problem_.evidence.accumulate(block, dealt.data(), statistics);
}

// A lone leg's steps are dealt out over the lanes, as far as they fill them.
void Batch::count_moves(kernels::Pairs pairs, double* counts) const {
  const kernels::Operator& lists =
      problem_.transitions.operators().listed(arithmetic_, Direction::forward);
  if (const std::size_t dealt = pairs.steps / lanes * lanes; width() == 1 && dealt > 0) {
    const Scratch<> leaving(dealt * stride());
    const Scratch<> arriving(dealt * stride());
    const kernels::Block block = deal(0, dealt);
    kernels::gather({pairs.leaving, ValueType::float64, dealt, stride()}, block, leaving.data());
    kernels::gather({pairs.arriving, ValueType::float64, dealt, stride()}, block, arriving.data());
    kernels::count_listed({arithmetic_, lanes, block.tiles, leaving.data(), arriving.data()}, lists,
                          counts);
    pairs.steps -= dealt;
    pairs.leaving += dealt * stride();
    pairs.arriving += dealt * stride();
  }
  if (pairs.steps > 0) kernels::count_listed(pairs, lists, counts);
}

void Batch::write(std::size_t step, std::size_t count, const double* probabilities,
                  double* out) const {
  const std::span<const std::size_t> reported = problem_.reported;
  if (reported.empty()) return write_columns(step, count, states(), probabilities, out);
  const std::size_t columns = *std::max_element(reported.begin(), reported.end()) + 1;
  const Scratch<> pooled(count * columns * width());
  if (width() == lanes) {
    kernels::pool_states(probabilities, count, columns, reported, pooled.data());
  } else {
    std::fill_n(pooled.data(), pooled.size(), 0.0);
    for (std::size_t row = 0; row < count; ++row) {
      for (const std::size_t column : reported) pooled[row * columns + column] += *probabilities++;
    }
  }
  write_columns(step, count, columns, pooled.data(), out);
}

void Batch::write_columns(std::size_t step, std::size_t count, std::size_t columns,
                          const double* probabilities, double* out) const {
  kernels::PerLane<double*> rows{};
  kernels::PerLane<std::size_t> counts{};
  for (std::size_t lane = 0; lane < legs_.size() && step < legs_[lane]->rows; ++lane) {
    rows[lane] = out + (legs_[lane]->first + step) * columns;
    counts[lane] = remaining(legs_[lane]->own_rows(), step, count) * columns;
  }
  if (width() == lanes) return kernels::scatter(probabilities, rows, counts);
  std::copy_n(probabilities, counts[0], rows[0]);
}

}  // namespace onegin::inference
