#include <fmt/core.h>

#include <algorithm>

#include "base/quantile.hpp"
#include "base/special.hpp"
#include "io/views/beginning.hpp"
#include "io/views/histogram.hpp"
#include "io/views/shapes.hpp"
#include "io/views/subject.hpp"

namespace onegin::views {
namespace {

/// The two-sided 95% point of the standard normal.
constexpr double usual_reach = 1.96;

Chart shape_chart(const std::vector<double>& residuals) {
  const Histogram histogram(residuals);
  const double reach = std::max({3.5, -histogram.range().low, histogram.range().high});
  Layer normal{Mark::guide, ink, "if the model is right", 1.25};
  for (const double z : Range{-reach, reach}.divided(120))
    normal.add(z, std::exp(-(z * z + log_two_pi) / 2));
  Layer bars = histogram.bars();
  bars.label.clear();
  return {"",
          number_axis("residual", {-reach, reach}),
          number_axis("density", {0, 1.05 * std::max(0.4, range_of(histogram.densities).high)}),
          {std::move(bars), std::move(normal)}};
}

Chart quantile_chart(std::vector<double> sorted) {
  constexpr double least_spacing = 0.025;
  std::erase_if(sorted, [](double value) { return std::isnan(value); });
  std::sort(sorted.begin(), sorted.end());
  const auto count = static_cast<double>(sorted.size());
  Layer points{Mark::points, ink, "", 3};
  for (std::size_t rank = 0; rank < sorted.size(); ++rank) {
    const double z = normal_quantile((static_cast<double>(rank) + 0.5) / count);
    if (rank == 0 || z >= points.x.back() + least_spacing) points.add(z, sorted[rank]);
  }
  Layer band{Mark::area, grey, "95% of chance variation", 0.3};
  const auto add_limit = [&](double z, double side) {
    const double variance = normal_cdf(z) * normal_cdf(-z) / count * std::exp(z * z + log_two_pi);
    band.add(z, z + side * usual_reach * std::sqrt(variance));
  };
  for (const double z : points.x) add_limit(z, 1);
  for (auto z = points.x.rbegin(); z != points.x.rend(); ++z) add_limit(*z, -1);
  const Range across = range_of(points.x).padded();
  Range up = across;
  for (const double value : points.y) up.add(value);
  Layer diagonal{Mark::guide, ink};
  add_segment(diagonal, across, across);
  return {"",
          number_axis("normal quantile", across),
          number_axis("residual", up.padded()),
          {std::move(band), std::move(diagonal), std::move(points)}};
}

Chart correlation_chart(std::span<const double> residuals, std::span<const std::size_t> offsets) {
  constexpr std::size_t most_lags = 20;
  std::vector<double> known(residuals.begin(), residuals.end());
  std::erase_if(known, [](double value) { return std::isnan(value); });
  const auto count = static_cast<double>(known.size());
  const double mean = sum(known) / count;
  const auto covariance = [&](std::size_t lag) {
    double total = 0;
    for (std::size_t sequence = 0; sequence + 1 < offsets.size(); ++sequence) {
      for (std::size_t step = offsets[sequence] + lag; step < offsets[sequence + 1]; ++step) {
        const double product = (residuals[step] - mean) * (residuals[step - lag] - mean);
        if (!std::isnan(product)) total += product;
      }
    }
    return total;
  };
  const double variance = covariance(0);
  Layer bars{Mark::area, ink, "", 0.8};
  for (std::size_t lag = 1; lag <= most_lags; ++lag) {
    const auto at = static_cast<double>(lag);
    add_box(bars, {at - 0.22, at + 0.22}, {0, covariance(lag) / variance});
  }
  const Range across{0, most_lags + 1};
  const double chance = usual_reach / std::sqrt(count);
  Layer band{Mark::area, grey, "", 0.3};
  add_box(band, across, {-chance, chance});
  const Range seen = range_of(bars.y);
  const double reach = 1.1 * std::max({0.1, 1.5 * chance, -seen.low, seen.high});
  return {"",
          count_axis("lag", across),
          number_axis("autocorrelation", {-reach, reach}),
          {std::move(band), std::move(bars)}};
}

}  // namespace

Figure residuals(const Subject& subject) {
  Figure figure{"Residuals",
                "A pseudo-residual places a value in the model's forecast of it from the earlier "
                "steps, at random within a discrete step. If the model is right they are "
                "independent and standard normal."};
  if (!subject.model.exact()) return omitted(figure.title, inexact_cause);
  constexpr std::size_t most_steps = 100000;
  constexpr std::size_t most_terms = 4000000;
  const std::size_t affordable = most_terms / (subject.model.states() * subject.model.columns());
  // A label would tell the forecast what it is meant to guess.
  const Sequences data =
      beginning(subject, std::min(most_steps, affordable), figure).with_labels({});
  const std::size_t steps = data.rows();
  Matrix all;
  try {
    all = subject.model.residuals(data, {.forecast = true, .randomised = true}, subject.execution);
  } catch (const Error& error) {
    return omitted(figure.title, fmt::format("There are no residuals, because {}.", error.what()));
  }
  for (const Variable& variable : emitted_variables(subject)) {
    std::vector<double> own(steps);
    for (std::size_t step = 0; step < steps; ++step) own[step] = all(step, variable.column);
    if (range_of(own).empty()) {
      figure.omissions.push_back(fmt::format("Every value of {} is missing.", variable.name));
      continue;
    }
    for (Chart chart :
         {shape_chart(own), quantile_chart(own), correlation_chart(own, data.offsets())}) {
      chart.title = variable.name;
      figure.charts.push_back(std::move(chart));
    }
  }
  return figure;
}

}  // namespace onegin::views
