// One row through a stream of 4 states, as a caller with live data would send it.

#include <benchmark/benchmark.h>

#include <vector>

#include "onegin/families.hpp"
#include "onegin/stream.hpp"

namespace onegin {
namespace {

void one_row(benchmark::State& timer, const EmissionsPtr& emissions) {
  Matrix moves = Matrix::filled(4, 4, 0.03);
  for (std::size_t state = 0; state < 4; ++state) moves(state, state) = 0.91;
  const Hmm model(std::vector<double>(4, 0.25), moves, emissions);
  constexpr std::size_t count = 4096;
  const Matrix rows = model.sample(count).observations;
  Stream stream(model);
  std::size_t row = 0;
  while (timer.KeepRunning()) benchmark::DoNotOptimize(stream.step(rows.row(row++ % count)));
}

[[maybe_unused]] const auto* const with_gaussian =
    benchmark::RegisterBenchmark("stream/gaussian", [](benchmark::State& timer) {
      one_row(timer, gaussian({{0}, {2}, {4}, {6}}, Matrix::filled(4, 1, 1)));
    });

[[maybe_unused]] const auto* const with_symbols =
    benchmark::RegisterBenchmark("stream/categorical", [](benchmark::State& timer) {
      one_row(timer,
              categorical({{0.8, 0.1, 0.1}, {0.1, 0.8, 0.1}, {0.1, 0.1, 0.8}, {0.4, 0.3, 0.3}}));
    });

[[maybe_unused]] const auto* const with_counts =
    benchmark::RegisterBenchmark("stream/poisson", [](benchmark::State& timer) {
      one_row(timer, poisson({{1}, {4}, {9}, {15}}));
    });

}  // namespace
}  // namespace onegin
