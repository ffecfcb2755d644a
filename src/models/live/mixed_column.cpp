#include "models/live/mixed_column.hpp"

#include <bit>
#include <cmath>
#include <complex>
#include <numeric>
#include <utility>

#include "base/numbers.hpp"
#include "models/live/row_evidence.hpp"

namespace onegin {
namespace {

/// Numbers the doubles in their order, so that 64 bisections find any of them.
std::int64_t rank_of(double value) {
  const auto size = std::bit_cast<std::int64_t>(std::abs(value));
  return value < 0 ? -size : size;
}

double value_at(std::int64_t rank) {
  return rank < 0 ? -std::bit_cast<double>(-rank) : std::bit_cast<double>(rank);
}

}  // namespace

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

}  // namespace onegin
