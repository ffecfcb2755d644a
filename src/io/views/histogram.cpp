#include "io/views/histogram.hpp"

#include <algorithm>

#include "base/quantile.hpp"
#include "io/views/shapes.hpp"

namespace onegin::views {
namespace {

/// All of the sorted values but those that lie far beyond the outer hundredths.
Range bulk_of(std::span<const double> sorted) {
  if (sorted.empty()) return {0, 1};
  const Range inner{sample_quantile(sorted, 0.01), sample_quantile(sorted, 0.99)};
  const double reach = inner.width() > 0 ? inner.width() / 4 : infinity;
  const Range bulk{*std::lower_bound(sorted.begin(), sorted.end(), inner.low - reach),
                   *(std::upper_bound(sorted.begin(), sorted.end(), inner.high + reach) - 1)};
  return bulk.width() > 0 ? bulk : bulk.padded();
}

}  // namespace

Histogram::Histogram(std::vector<double> values) {
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  std::sort(values.begin(), values.end());
  const auto count = static_cast<double>(values.size());
  const bool whole = std::all_of(values.begin(), values.end(),
                                 [](double value) { return value == std::floor(value); });
  const Range bulk = bulk_of(values);
  const double most_bins = std::clamp(3 * std::sqrt(count), 10.0, 90.0);
  const double width = std::max(round_step(bulk.width() / most_bins), whole ? 1.0 : 0.0);
  // Rounded values often lie on an edge, and must all fall on one side of it.
  const double origin = std::floor(bulk.low / width) * width - (whole ? 0.5 : width * 1e-6);
  edges = {origin};
  auto first = std::lower_bound(values.begin(), values.end(), origin);
  outliers = values.size();
  for (double bin = 1; bin <= most_bins + 2 && edges.back() <= bulk.high; ++bin) {
    edges.push_back(origin + bin * width);
    const auto end = std::lower_bound(first, values.end(), edges.back());
    densities.push_back(static_cast<double>(end - first) / std::max(count, 1.0) / width);
    outliers -= end - first;
    first = end;
  }
}

Layer Histogram::bars() const {
  Layer layer{Mark::area, grey, "data", 0.4};
  add_bars(layer, edges, densities);
  return layer;
}

}  // namespace onegin::views
