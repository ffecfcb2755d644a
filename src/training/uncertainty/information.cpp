#include "training/uncertainty/information.hpp"

#include <cmath>
#include <numeric>

#include "base/linear_algebra.hpp"
#include "base/numbers.hpp"
#include "base/parallel.hpp"
#include "base/quantile.hpp"
#include "training/uncertainty/intervals.hpp"

// All of this is measured in the axes' steps, so that no units are far larger than others.

namespace onegin::training {
namespace {

/// What is left of an axis's information once the others have taken theirs is rounding below this.
constexpr double least_information = 1e-9;

Matrix observed_information(const Surface& surface) {
  const std::span<const Axis> axes = surface.inner();
  Matrix information = Matrix::unset(axes.size(), axes.size());
  parallel_for(axes.size(), surface.estimator().execution().threads, [&](std::size_t row) {
    const std::vector<double> above = surface.gradient(surface.moved(axes[row], axes[row].step));
    const std::vector<double> below = surface.gradient(surface.moved(axes[row], -axes[row].step));
    for (std::size_t column = 0; column < axes.size(); ++column) {
      information(row, column) = (below[column] - above[column]) * axes[column].step / 2;
    }
  });
  for (std::size_t row = 0; row < axes.size(); ++row) {
    for (std::size_t column = 0; column < row; ++column) {
      information(row, column) = information(column, row) =
          (information(row, column) + information(column, row)) / 2;
    }
  }
  return information;
}

/// A row for each flat value, with how far a step along each axis moves it.
Matrix sensitivities(const Surface& surface) {
  const std::span<const Axis> axes = surface.inner();
  const ParameterSpace& space = surface.estimator().specification().space();
  const auto flat_at = [&](std::span<const double> values) {
    return space.flatten(surface.model_at(values));
  };
  Matrix moves = Matrix::filled(surface.values().size(), axes.size(), 0);
  for (std::size_t column = 0; column < axes.size(); ++column) {
    const Axis& axis = axes[column];
    moves(axis.partner, column) = axis.coupling * axis.step;
    moves(axis.index, column) = axis.step;
    // A stationary start moves with the transitions.
    const std::vector<double> above = flat_at(surface.moved(axis, axis.step));
    const std::vector<double> below = flat_at(surface.moved(axis, -axis.step));
    for (std::size_t index = 0; index < above.size(); ++index) {
      if (!space.is_free(index)) moves(index, column) = (above[index] - below[index]) / 2;
    }
  }
  return moves;
}

/// Symmetric in the logarithm of what is positive and in the log odds of a probability, where the
/// likelihood is nearer to normal and the interval cannot leave the range.
Margin wald_margin(double value, double error, Domain domain, double z) {
  Margin margin{value,       error, value - z * error, value + z * error, Basis::information,
                not_a_number};
  if (domain == Domain::positive || domain == Domain::non_negative) {
    margin.lower = value * std::exp(-z * error / value);
    margin.upper = value * std::exp(z * error / value);
  } else if (domain == Domain::probability || domain == Domain::distribution) {
    const double reach = z * error / (value * (1 - value));
    margin.lower = value / (value + (1 - value) * std::exp(reach));
    margin.upper = value / (value + (1 - value) * std::exp(-reach));
  }
  return margin;
}

std::vector<Domain> domains_of(const Surface& surface) {
  std::vector<Domain> domains(surface.values().size(), Domain::distribution);
  for (const Axis& axis : surface.inner())
    domains[axis.index] = domains[axis.partner] = axis.domain;
  return domains;
}

}  // namespace

std::vector<Margin> information_margins(const Surface& surface, double level) {
  const std::size_t size = surface.inner().size();
  Matrix factor = observed_information(surface);
  if (size > 0 && !cholesky(size, factor.values().data())) return {};
  for (std::size_t axis = 0; axis < size; ++axis) {
    if (!(factor(axis, axis) * factor(axis, axis) > least_information)) return {};
  }
  const Matrix moves = sensitivities(surface);
  const std::vector<Domain> domains = domains_of(surface);
  const double z = -normal_quantile((1 - level) / 2);
  std::vector<Margin> margins;
  for (const double value : surface.values()) {
    const std::span<const double> move = moves.row(margins.size());
    std::vector<double> solved(move.begin(), move.end());
    if (size > 0) solve_cholesky(size, factor.values().data(), solved.data());
    const double error =
        std::sqrt(std::inner_product(move.begin(), move.end(), solved.begin(), 0.0));
    margins.push_back(error > 0 ? wald_margin(value, error, domains[margins.size()], z)
                                : fixed_margin(value));
  }
  return margins;
}

}  // namespace onegin::training
