#include "io/views/histogram.hpp"

#include <algorithm>
#include <numbers>

#include "base/quantile.hpp"
#include "io/views/shapes.hpp"

namespace onegin::views {
namespace {

/// All of the sorted values but those that lie far beyond the outer hundredths.
Range bulk_of(std::span<const double> sorted) {
  if (sorted.empty()) return {0, 1};
  const Range inner{sample_quantile(sorted, 0.01), sample_quantile(sorted, 0.99)};
  const double reach = inner.width() > 0 ? inner.width() / 2 : infinity;
  const Range bulk{*std::lower_bound(sorted.begin(), sorted.end(), inner.low - reach),
                   *(std::upper_bound(sorted.begin(), sorted.end(), inner.high + reach) - 1)};
  return bulk.width() > 0 ? bulk : bulk.padded();
}

std::vector<double> round_edges(std::span<const double> sorted) {
  constexpr double most_bins = 100;
  const Range bulk = bulk_of(sorted);
  const auto count = static_cast<double>(sorted.size());
  const bool whole = std::all_of(sorted.begin(), sorted.end(),
                                 [](double value) { return value == std::floor(value); });
  // Skewed values need narrower bins than their range suggests.
  const double middle =
      sorted.empty() ? 0 : sample_quantile(sorted, 0.75) - sample_quantile(sorted, 0.25);
  const double wanted =
      std::min(bulk.width() / (2.5 * std::sqrt(count + 9)), 1.5 * middle / std::cbrt(count + 1));
  const double width = round_step(std::max({wanted, bulk.width() / most_bins, whole ? 1.0 : 0.0}));
  // Rounded values often lie on an edge, and must all fall on one side of it.
  std::vector edges{std::floor(bulk.low / width + 1e-6) * width - (whole ? 0.5 : width * 2e-6)};
  for (int bin = 1; bin == 1 || (bin <= most_bins + 2 && edges.back() <= bulk.high); ++bin)
    edges.push_back(edges.front() + bin * width);
  return edges;
}

}  // namespace

Histogram::Histogram(std::vector<double> values, bool angles) {
  constexpr double half_turn = std::numbers::pi + 1e-9;
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  std::sort(values.begin(), values.end());
  const double count = std::max(1.0, static_cast<double>(values.size()));
  edges =
      angles ? Range{-half_turn, half_turn}.divided(count < 2000 ? 18 : 72) : round_edges(values);
  const auto below = [&](double edge) {
    return std::lower_bound(values.begin(), values.end(), edge);
  };
  for (std::size_t bin = 0; bin + 1 < edges.size(); ++bin) {
    densities.push_back(static_cast<double>(below(edges[bin + 1]) - below(edges[bin])) / count /
                        (edges[1] - edges[0]));
  }
  outliers = values.size() - (below(edges.back()) - below(edges.front()));
}

Layer Histogram::bars() const {
  Layer layer{Mark::area, grey, "data", 0.4};
  add_bars(layer, edges, densities);
  return layer;
}

}  // namespace onegin::views
