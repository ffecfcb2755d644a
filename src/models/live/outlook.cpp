#include "models/live/outlook.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <numeric>
#include <utility>

#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "models/live/row_evidence.hpp"
#include "models/sampling.hpp"
#include "onegin/families.hpp"

namespace onegin {
namespace {

void find_kinds(const Description& description, std::span<ColumnKind> kinds) {
  for (const Description& part : description.parts) {
    const bool last = &part == &description.parts.back();
    const std::size_t width = last ? kinds.size() : make_emissions(part)->columns();
    find_kinds(part, kinds.first(width));
    kinds = kinds.subspan(width);
  }
  for (ColumnKind& kind : kinds) kind.angle = description.family == "von-mises";
  for (const Parameter& parameter : description.parameters) {
    if (description.family.ends_with("categorical") && parameter.name == "probabilities") {
      kinds[0].symbols = parameter.shape.back();
    }
  }
}

/// Numbers the doubles in their order, so that 64 bisections find any of them.
std::int64_t rank_of(double value) {
  const auto size = std::bit_cast<std::int64_t>(std::abs(value));
  return value < 0 ? -size : size;
}

double value_at(std::int64_t rank) {
  return rank < 0 ? -std::bit_cast<double>(-rank) : std::bit_cast<double>(rank);
}

}  // namespace

std::vector<ColumnKind> column_kinds(const Hmm& model) {
  const Emissions& emissions = *model.emissions();
  std::vector<ColumnKind> kinds(emissions.columns());
  find_kinds(emissions.describe(), kinds);
  kinds.resize(emissions.columns() - emissions.regressors());
  return kinds;
}

MixedColumn::MixedColumn(const Emissions& emissions, std::size_t column, ColumnKind kind)
    : emissions_(emissions),
      column_(column),
      angle_(kind.angle),
      table_(Matrix::unset(kind.symbols, emissions.states())) {
  for (std::size_t state = 0; kind.symbols == 0 && state < emissions.states(); ++state) {
    moments_.push_back(emissions.moments(state, column));
  }
  Matrix symbols = Matrix::filled(kind.symbols, emissions.columns(), not_a_number);
  for (std::size_t row = 0; row < kind.symbols; ++row) {
    symbols(row, column) = static_cast<double>(row);
  }
  const Sequences rows(symbols);
  RowEvidence evidence(emissions, rows);
  for (std::size_t row = 0; row < kind.symbols; ++row) {
    evidence.load(kernels::Arithmetic::best, row, table_.row(row).data());
  }
  for (double& value : table_.values()) value = std::exp(value);
}

void MixedColumn::summarise(std::span<const double> proportions, std::span<const double> levels,
                            std::size_t step, ColumnForecast& out) const {
  for (std::size_t symbol = 0; symbol < table_.rows(); ++symbol) {
    out.probabilities(step, symbol) =
        std::inner_product(proportions.begin(), proportions.end(), table_.row(symbol).begin(), 0.0);
  }
  if (moments_.empty()) return;
  out.means[step] = mean(proportions);
  for (std::size_t at = 0; at < levels.size(); ++at) {
    out.quantiles(step, at) = quantile(proportions, levels[at]);
  }
}

double MixedColumn::mean(std::span<const double> proportions) const {
  std::complex<double> total;
  for (std::size_t state = 0; state < proportions.size(); ++state) {
    if (proportions[state] == 0) continue;
    const auto [mean, variance] = moments_[state];
    // The variance of an angle is the mean square of its chord, 2 - 2 cos.
    total += proportions[state] * (angle_ ? (1 - variance / 2) * std::polar(1.0, mean) : mean);
  }
  return angle_ ? std::arg(total) : total.real();
}

double MixedColumn::quantile(std::span<const double> proportions, double level) const {
  const auto reaches = [&](double value) {
    double probability = 0;
    for (std::size_t state = 0; state < proportions.size(); ++state) {
      if (proportions[state] == 0) continue;
      probability += proportions[state] * emissions_.cdf(state, column_, value);
    }
    return probability >= level;
  };
  double low = -1;
  double high = 1;
  while (low > -infinity && reaches(low)) high = std::exchange(low, 16 * low);
  while (high < infinity && !reaches(high)) low = std::exchange(high, 16 * high);
  std::int64_t below = rank_of(low);
  std::int64_t above = rank_of(high);
  while (below + 1 < above) {
    const std::int64_t middle = std::midpoint(below, above);
    (reaches(value_at(middle)) ? above : below) = middle;
  }
  return value_at(above);
}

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
