#include "training/uncertainty/surface.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/numbers.hpp"
#include "emissions/blocks.hpp"
#include "emissions/estimation.hpp"
#include "emissions/observed.hpp"
#include "models/structures/logistic.hpp"
#include "onegin/error.hpp"
#include "training/stationary.hpp"
#include "training/structure/structure_start.hpp"
#include "training/uncertainty/intervals.hpp"

namespace onegin::training {
namespace {

/// A step is this part of the standard error that the value would have if the states were known.
/// That suits any units, and keeps both rounding and truncation near 1e-6.
constexpr double step_size = 0.01;
/// The slope, in those standard errors, beyond which the estimate is not a free maximum.
constexpr double steepest = 0.2;
/// A value that is fewer than this many of them from the end of its range is at the boundary. For a
/// probability, that means half an expected event.
constexpr double nearest = 0.7;
constexpr std::size_t most_calibrations = 40;
/// Stands in for minus infinity, whose weight is zero.
constexpr double lowest_log = -1e30;

/// From a value to the nearest end of its range.
double room_of(double value, Domain domain) {
  if (domain == Domain::probability) return std::min(value, 1 - value);
  const bool bounded = domain == Domain::positive || domain == Domain::non_negative ||
                       domain == Domain::distribution;
  return bounded ? value : infinity;
}

/// Rounded so that adding it to `value` loses nothing.
double exact_step(double value, double step) { return (std::abs(value) + step) - std::abs(value); }

std::size_t largest_free(const ParameterSpace& space, std::span<const double> values,
                         std::size_t first, std::size_t end) {
  std::size_t largest = first;
  for (std::size_t index = first; index < end; ++index) {
    if (!space.is_free(index)) continue;
    if (!space.is_free(largest) || values[index] > values[largest]) largest = index;
  }
  return largest;
}

Axis axis_at(const Placed& placed, std::size_t index, std::size_t largest, std::size_t states) {
  const Parameter& parameter = placed.parameter;
  const std::size_t offset = index - placed.first;
  Axis axis{.index = index, .domain = parameter.domain, .partner = index, .kind = index};
  if (parameter.domain == Domain::distribution) {
    axis.partner = largest;
    axis.coupling = -1;
  } else if (parameter.domain == Domain::covariance) {
    const std::size_t width = parameter.shape.back();
    const std::size_t row = offset / width % width;
    const std::size_t column = offset % width;
    axis.partner = index - (row * width + column) + (column * width + row);
    axis.coupling = column == row ? 0 : 1;
    axis.domain = column == row ? Domain::positive : Domain::real;
  }
  if (placed.by_state) {
    const std::size_t run = parameter.values.size() / states;
    axis.state = offset / run;
    axis.kind = placed.first + offset % run;
  }
  return axis;
}

/// Whether a coefficient of logistic transitions only sets the level that the others are against.
bool is_reference(const Hmm& model, const Parameter& parameter, std::size_t element) {
  if (!parameter.name.starts_with("transition_")) return false;
  const std::size_t states = model.states();
  const std::size_t move = element / (parameter.values.size() / (states * states));
  return !LogisticTransitions(model.structure()->describe())
              .estimates(move / states, move % states);
}

}  // namespace

/// What an E-step says of the states.
struct Surface::Expected {
  Expected(const Estimator& estimator, const Hmm& model) {
    const Expectations expectations = model.expectations(estimator.data(), estimator.execution());
    estimator.monitor().count(expectations.statistics.log_likelihood);
    posteriors = Matrix::filled(estimator.data().rows() + 1, model.states(), 0);
    std::copy_n(expectations.posteriors.values().begin(), expectations.posteriors.values().size(),
                posteriors.values().begin());
    add_counts(expectations.statistics.start, start_table(model), estimator);
    add_counts(expectations.statistics.transitions, transitions_table(model), estimator);
  }

  void add_counts(std::span<const double> seen, const Parameter& table,
                  const Estimator& estimator) {
    const Prior prior(estimator.specification().estimation().priors, table.name, table.shape[0],
                      seen.size(), 1);
    for (std::size_t index = 0; index < seen.size(); ++index) {
      events.push_back(seen[index]);
      counts.push_back(std::max(seen[index] + (prior[index] - 1), 0.0));
    }
  }

  Matrix posteriors;  ///< With a last row of zeros, for the blocks that run beyond the data.
  std::vector<double> events;  ///< Expected uses of the start and the transitions.
  std::vector<double> counts;  ///< The same with those of their priors.
};

Surface::Surface(const Estimator& estimator, const Hmm& model)
    : estimator_(estimator),
      model_(model),
      values_(estimator.specification().space().flatten(model)),
      direct_(!model.plain() || model.lags() > 0) {
  if (direct_) {
    const Height height = [&](std::span<const double> values) { return objective(values); };
    for (Axis axis : find_axes()) (calibrate(axis, height) ? inner_ : boundary_).push_back(axis);
    return;
  }
  chain_size_ = model.states() + model.transitions().weights().size();
  const Expected expected(estimator, model);
  const Height height = [&](std::span<const double> values) {
    return sum(emission_terms(values, expected));
  };
  for (Axis axis : find_axes()) {
    const bool inner =
        axis.index < chain_size_ ? calibrate_chain(axis, expected) : calibrate(axis, height);
    (inner ? inner_ : boundary_).push_back(axis);
  }
}

std::vector<Axis> Surface::find_axes() const {
  const ParameterSpace& space = estimator_.specification().space();
  const std::vector<Placed> parameters = place_parameters(model_);
  std::vector<Axis> axes;
  auto placed = parameters.begin();
  for (const auto& [first, end, domain] : space.groups()) {
    while (first >= placed->first + placed->parameter.values.size()) ++placed;
    const std::size_t largest = largest_free(space, values_, first, end);
    for (std::size_t index = first; index < end; ++index) {
      if (!space.is_free(index) || (domain == Domain::distribution && index == largest)) continue;
      if (is_reference(model_, placed->parameter, index - placed->first)) continue;
      const Axis axis = axis_at(*placed, index, largest, model_.states());
      if (domain != Domain::covariance || axis.partner <= index) axes.push_back(axis);
    }
  }
  return axes;
}

bool Surface::calibrate_chain(Axis& axis, const Expected& expected) const {
  const double value = values_[axis.index];
  const double partner = values_[axis.partner];
  if (value == 0) return false;
  const double error = 1 / std::sqrt(expected.counts[axis.index] / value / value +
                                     expected.counts[axis.partner] / partner / partner);
  axis.step = step_size * error;
  return expected.events[axis.index] > nearest * nearest &&
         std::abs(chain_slope(axis, values_, expected)) * error < steepest;
}

bool Surface::calibrate(Axis& axis, const Height& height) const {
  constexpr double most_change = 1000;
  const double value = values_[axis.index];
  const double longest = step_size * room_of(value, axis.domain);
  const double middle = height(values_);
  double step = std::min(value == 0 ? 1 : step_size * std::abs(value), longest);
  for (std::size_t trial = 0; trial < most_calibrations && step > 0; ++trial) {
    axis.step = exact_step(value, step);
    try {
      const double above = height(moved(axis, axis.step));
      const double below = height(moved(axis, -axis.step));
      const double errors = std::sqrt(std::max((middle - above) + (middle - below), 0.0));
      if (errors < nearest * step_size && step == longest) return false;
      if (errors > step_size / 2 && errors < 2 * step_size) {
        return std::abs(above - below) / 2 / errors < steepest;
      }
      step = std::min(step * std::clamp(step_size / errors, 1 / most_change, most_change), longest);
    } catch (const Error&) {
      step /= 10;  // It left the valid models, with a covariance that is not positive definite.
    }
  }
  return false;
}

std::vector<double> Surface::moved(const Axis& axis, double distance) const {
  std::vector<double> values = values_;
  axis.move(values, distance);
  return values;
}

Hmm Surface::model_at(std::span<const double> values) const {
  const Specification& specification = estimator_.specification();
  Hmm model = specification.space().rebuild(model_, values, true);
  if (specification.options().start != Start::stationary) return model;
  if (model.structure()) return with_stationary_start(model);
  return model.with(stationary_start(model.transitions()), model.transitions(), model.emissions());
}

double Surface::objective(std::span<const double> values) const {
  const Hmm model = model_at(values);
  const double log_likelihood = model.log_likelihood(estimator_.data(), estimator_.execution());
  estimator_.monitor().count(log_likelihood);
  return log_likelihood + estimator_.specification().log_prior(model);
}

std::vector<double> Surface::direct_gradient(std::span<const double> values) const {
  std::vector<double> slopes;
  for (const Axis& axis : inner_) {
    std::vector<double> near(values.begin(), values.end());
    axis.move(near, axis.step);
    const double above = objective(near);
    axis.move(near, -2 * axis.step);
    slopes.push_back((above - objective(near)) / (2 * axis.step));
  }
  return slopes;
}

double Surface::chain_slope(const Axis& axis, std::span<const double> values,
                            const Expected& expected) const {
  double slope = expected.counts[axis.index] / values[axis.index] -
                 expected.counts[axis.partner] / values[axis.partner];
  if (estimator_.specification().options().start != Start::stationary) return slope;
  for (const double distance : {-axis.step, axis.step}) {
    std::vector<double> near(values.begin(), values.end());
    axis.move(near, distance);
    const Hmm model = model_at(near);
    for (std::size_t state = 0; state < model.states(); ++state) {
      if (model.start()[state] == 0) continue;
      slope += expected.counts[state] * std::log(model.start()[state]) / (2 * distance);
    }
  }
  return slope;
}

/// For each state, the log-likelihoods of the rows weighted by its posteriors.
std::vector<double> Surface::emission_terms(std::span<const double> values,
                                            const Expected& expected) const {
  const Sequences& data = estimator_.data();
  const Sequences unlabelled_data(data.values(), data.type(), data.rows(), data.columns());
  const Hmm model = estimator_.specification().space().rebuild(model_, values, true);
  const Observed observed(*model.emissions(), unlabelled_data);
  const std::size_t size = model.states() * lanes;
  const Scratch logs(block_tiles * size);
  const Scratch weights(block_tiles * size);
  std::vector<double> totals(size);
  for_each_block(data.rows(), [&](const kernels::Block& block) {
    observed.log_likelihoods(block, logs.data());
    kernels::gather(
        {expected.posteriors.values().data(), ValueType::float64, data.rows() + 1, model.states()},
        block, weights.data());
    for (std::size_t first = 0; first < block.tiles * size; first += size) {
      for (std::size_t at = 0; at < size; ++at) {
        totals[at] += weights[first + at] * std::max(logs[first + at], lowest_log);
      }
    }
  });
  std::vector<double> terms(model.states());
  for (std::size_t at = 0; at < size; ++at) terms[at / lanes] += totals[at];
  return terms;
}

std::vector<double> Surface::gradient(std::span<const double> values) const {
  if (direct_) return direct_gradient(values);
  const Expected expected(estimator_, model_at(values));
  std::vector<double> slopes(inner_.size());
  std::map<std::size_t, std::vector<std::size_t>> kinds;
  for (std::size_t axis = 0; axis < inner_.size(); ++axis) {
    if (inner_[axis].index < chain_size_) {
      slopes[axis] = chain_slope(inner_[axis], values, expected);
    } else {
      kinds[inner_[axis].kind].push_back(axis);
    }
  }
  for (const auto& [kind, axes] : kinds) {
    for (const double side : {-1, 1}) {
      std::vector<double> near(values.begin(), values.end());
      for (const std::size_t axis : axes) inner_[axis].move(near, side * inner_[axis].step);
      const std::vector<double> terms = emission_terms(near, expected);
      for (const std::size_t axis : axes) {
        const std::size_t state = inner_[axis].state;
        slopes[axis] +=
            (state == max_states ? sum(terms) : terms[state]) / (2 * side * inner_[axis].step);
      }
    }
  }
  return slopes;
}

}  // namespace onegin::training
