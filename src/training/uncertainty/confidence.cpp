#include "training/uncertainty/confidence.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "base/parallel.hpp"
#include "base/quantile.hpp"
#include "training/uncertainty/bootstrap.hpp"
#include "training/uncertainty/information.hpp"
#include "training/uncertainty/intervals.hpp"

namespace onegin::training {
namespace {

// Data simulated with a probability of zero never show its event, so the bootstrap alone would
// give it no interval at all. The likelihood says how large it can be and yet have gone unseen.

/// How far a probability or rate can move away from the end of its range, with the rest as it is,
/// before the log-likelihood is `drop` lower.
double reach_along(const Surface& surface, const Axis& axis, double drop) {
  const double value = surface.values()[axis.index];
  if (axis.domain != Domain::distribution && axis.domain != Domain::probability &&
      axis.domain != Domain::non_negative) {
    return 0;
  }
  double far = axis.domain == Domain::distribution ? surface.values()[axis.partner] : 1 - value;
  if (axis.domain == Domain::probability && value > far) far = -value;
  if (axis.domain == Domain::non_negative) far = value + 10 * drop;
  const Estimator& estimator = surface.estimator();
  const auto height = [&](double part) {
    const double log_likelihood = surface.model_at(surface.moved(axis, part * far))
                                      .log_likelihood(estimator.data(), estimator.execution());
    estimator.monitor().count(log_likelihood);
    return log_likelihood;
  };
  const double lowest = height(0) - drop;
  constexpr int halvings = 14;
  double within = 1e-12;
  double beyond = 1;
  for (int halving = 0; halving < halvings; ++halving) {
    const double middle = std::sqrt(within * beyond);
    (height(middle) > lowest ? within : beyond) = middle;
  }
  return within * far;
}

std::vector<double> reaches_of(const Surface& surface, double level) {
  const double z = normal_quantile((1 - level) / 2);
  std::vector<double> reaches(surface.boundary().size());
  parallel_for(reaches.size(), surface.estimator().execution().threads, [&](std::size_t index) {
    reaches[index] = reach_along(surface, surface.boundary()[index], z * z / 2);
  });
  return reaches;
}

/// The estimate moved off its boundaries, from which EM would hardly come back.
Hmm off_boundary(const Surface& surface, std::span<const double> reaches) {
  std::vector<double> values = surface.values();
  for (std::size_t index = 0; index < reaches.size(); ++index) {
    surface.boundary()[index].move(values,
                                   reaches[index] / static_cast<double>(reaches.size() + 1));
  }
  return surface.model_at(values);
}

void include(Margin& margin, double value) {
  margin.lower = std::min(margin.lower, value);
  margin.upper = std::max(margin.upper, value);
}

/// Stretches the margins of the boundary's values, up to the flat index `end`, to their reaches.
void widen(const Surface& surface, std::span<const double> reaches, std::size_t end,
           std::span<Margin> margins) {
  std::vector<double> at_ends = surface.values();
  for (std::size_t number = 0; number < reaches.size(); ++number) {
    const Axis& axis = surface.boundary()[number];
    if (reaches[number] == 0 || axis.index >= end) continue;
    const std::vector<double> limit = surface.moved(axis, reaches[number]);
    axis.move(at_ends, (reaches[number] > 0 ? 0 : 1) - at_ends[axis.index]);
    for (const std::size_t index : {axis.index, axis.partner}) {
      if (margins[index].basis == Basis::fixed) {
        margins[index].basis = Basis::likelihood;
        margins[index].standard_error = not_a_number;
      }
      include(margins[index], limit[index]);
      include(margins[index], std::min(at_ends[index], 1.0));
    }
  }
}

/// How many of the first flat values need no bootstrap at their boundary. A few sequences always
/// leave the start there. With many rows, resampling is dear and adds little to any reach.
std::size_t described_by_likelihood(const Surface& surface, std::span<const double> reaches,
                                    bool determined) {
  constexpr std::size_t many_rows = 10'000;
  const Estimator& estimator = surface.estimator();
  const bool all =
      determined && estimator.data().rows() >= many_rows && std::ranges::count(reaches, 0) == 0;
  return all ? surface.values().size() : estimator.specification().space().groups().front().end;
}

/// A free value of which nothing has given any measure may be anywhere in its range.
void open_undetermined(std::span<const Axis> axes, std::span<Margin> margins) {
  for (const Axis& axis : axes) {
    const bool share = axis.domain == Domain::probability || axis.domain == Domain::distribution;
    const bool any_sign = axis.domain == Domain::real || axis.domain == Domain::angle;
    for (const std::size_t index : {axis.index, axis.partner}) {
      if (margins[index].basis != Basis::fixed) continue;
      margins[index] = {margins[index].estimate, not_a_number,      any_sign ? -infinity : 0,
                        share ? 1 : infinity,    Basis::likelihood, not_a_number};
    }
  }
}

/// Makes the draws of each angle neighbours of its estimate.
void unwrap_angles(const Surface& surface, Matrix& draws) {
  for (const auto& [first, end, domain] : surface.estimator().specification().space().groups()) {
    for (std::size_t index = first; index < end && domain == Domain::angle; ++index) {
      const double centre = surface.values()[index];
      for (std::size_t row = 0; row < draws.rows(); ++row) {
        draws(row, index) =
            centre + std::remainder(draws(row, index) - centre, 2 * std::numbers::pi);
      }
    }
  }
}

/// Replaces the margins that the information left fixed, of the values that the draws vary.
void fill_from_draws(const Matrix& draws, double level, std::span<Margin> margins) {
  for (std::size_t index = 0; index < margins.size(); ++index) {
    if (margins[index].basis != Basis::fixed) continue;
    const double estimate = margins[index].estimate;
    Margin margin = sampled_margin(draws, index, level, Basis::bootstrap);
    if (margin.basis == Basis::fixed) continue;
    margin.estimate = estimate;
    include(margin, estimate);
    margins[index] = margin;
  }
}

}  // namespace

void add_confidence_intervals(Fit& fit, const Estimator& estimator) {
  const UncertaintyOptions& options = estimator.specification().options().uncertainty;
  if (!fit.model.exact()) fail("intervals need exact inference, and these chains are too many");
  estimator.monitor().begin(fit.model.states(), "intervals");
  const Surface surface(estimator, fit.model);
  std::vector<Margin> margins;
  if (!options.bootstrap) margins = information_margins(surface, options.level);
  const std::vector<double> reaches = reaches_of(surface, options.level);
  const std::size_t described = described_by_likelihood(surface, reaches, !margins.empty());
  const bool resample = margins.empty() || (!surface.boundary().empty() &&
                                            surface.boundary().back().index >= described);
  if (margins.empty()) {
    for (const double value : surface.values()) margins.push_back(fixed_margin(value));
    if (!options.bootstrap) {
      fit.warnings.emplace_back(
          "the data do not determine all the parameters, so the intervals come from the bootstrap "
          "and may be too narrow; try fewer states");
    }
  }
  widen(surface, reaches, described, margins);
  Matrix draws;
  if (resample) {
    draws = bootstrap(estimator, fit.model, off_boundary(surface, reaches));
    unwrap_angles(surface, draws);
    fill_from_draws(draws, options.level, margins);
    widen(surface, reaches, margins.size(), margins);
  }
  open_undetermined(surface.inner(), margins);
  open_undetermined(surface.boundary(), margins);
  fit.uncertainty.intervals = by_parameter(fit.model, margins, draws);
}

}  // namespace onegin::training
