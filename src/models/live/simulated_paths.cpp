#include "models/live/simulated_paths.hpp"

#include <algorithm>
#include <cmath>
#include <complex>

#include "base/fail.hpp"
#include "models/sampling.hpp"

namespace onegin {

SimulatedPaths::SimulatedPaths(const Stream& stream, std::span<const double> first,
                               std::size_t draws, std::uint64_t seed)
    : model_(stream.model()),
      random_(seed),
      recent_(Matrix::unset(draws, stream.state().recent.size())) {
  for (std::size_t path = 0; path < draws; ++path) {
    states_.push_back(random_.choose(first));
    std::copy_n(stream.state().recent.begin(), recent_.columns(), recent_.row(path).begin());
  }
}

void SimulatedPaths::advance(std::span<const double> given) {
  const Expansion& chain = model_.expansion();
  const std::size_t width = model_.columns();
  const auto covariates = given.last(width - model_.emissions()->columns());
  for (std::size_t path = 0; path < states_.size(); ++path) {
    std::size_t& state = states_[path];
    const std::span<double> rows = recent_.row(path);
    if (begun_ && state < chain.start.size()) {
      state = model_.structure() ? model_.structure()->draw(chain, state, covariates, random_)
                                 : draw_next(chain.transitions, state, random_);
      std::copy_n(rows.subspan(width).begin(), rows.size() - width, rows.begin());
    }
    if (state >= chain.start.size()) continue;
    std::copy(given.begin(), given.end(), rows.last(given.size()).begin());
    chain.emissions->sample_after(state, random_, rows.last(width), width);
  }
  begun_ = true;
}

void SimulatedPaths::summarise(std::size_t column, ColumnKind kind, std::span<const double> levels,
                               std::size_t step, ColumnForecast& out) const {
  std::vector<double> values;
  for (std::size_t path = 0; path < states_.size(); ++path) {
    if (states_[path] >= model_.expansion().start.size()) continue;
    values.push_back(recent_.row(path).last(model_.columns())[column]);
    if (!std::isfinite(values.back())) fail("the simulated paths overflow at step {}", step + 1);
  }
  if (values.empty()) fail("every simulated path ends before step {}; draw more", step + 1);
  const auto count = static_cast<double>(values.size());
  if (kind.symbols > 0) {
    for (const double symbol : values) ++out.probabilities(step, static_cast<std::size_t>(symbol));
    for (double& share : out.probabilities.row(step)) share /= count;
    return;
  }
  std::complex<double> total;
  for (const double value : values) total += kind.angle ? std::polar(1.0, value) : value;
  out.means[step] = kind.angle ? std::arg(total) : total.real() / count;
  for (std::size_t at = 0; at < levels.size(); ++at) {
    const auto place = values.begin() + std::lround(std::ceil(levels[at] * count)) - 1;
    std::nth_element(values.begin(), place, values.end());
    out.quantiles(step, at) = *place;
  }
}

}  // namespace onegin
