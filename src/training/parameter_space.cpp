#include "training/parameter_space.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <typeinfo>

#include "emissions/estimation.hpp"
#include "onegin/error.hpp"
#include "onegin/families.hpp"

namespace onegin::training {
namespace {

/// The most log-likelihood that all the floors together can cost.
constexpr double floor_cost = 2e-4;

template <class Tree, class Visit>
void for_each_parameter(Tree& description, const Visit& visit) {
  for (auto& parameter : description.parameters) visit(parameter);
  for (auto& part : description.parts) for_each_parameter(part, visit);
}

bool built_in(const Emissions& emissions) {
  try {
    const EmissionsPtr copy = make_emissions(emissions.describe());
    const Emissions& rebuilt = *copy;
    return typeid(rebuilt) == typeid(emissions);
  } catch (const Error&) {
    return false;
  }
}

bool may_be_zero(Domain domain) {
  return domain == Domain::distribution || domain == Domain::probability ||
         domain == Domain::non_negative;
}

// Square roots measure probabilities and rates by the information that they carry, so those on
// their way to zero do not decide the length of a step.
double to_coordinate(double value, Domain domain) {
  if (may_be_zero(domain)) return std::sqrt(value);
  return domain == Domain::positive ? std::log(value) : value;
}

/// Goes only part of the way from `last` to a boundary, since EM is slow to come back from one.
double from_coordinate(double coordinate, Domain domain, double last) {
  constexpr double part = 0.01;
  if (domain == Domain::positive) return std::clamp(std::exp(coordinate), last * part, last / part);
  if (domain == Domain::angle) return std::remainder(coordinate, 2 * std::numbers::pi);
  if (!may_be_zero(domain)) return coordinate;
  const double value = std::max(coordinate * std::abs(coordinate), part * last);
  return domain == Domain::probability ? std::min(value, 1 - part * (1 - last)) : value;
}

double difference(double to, double from, Domain domain) {
  return domain == Domain::angle ? std::remainder(to - from, 2 * std::numbers::pi) : to - from;
}

}  // namespace

Parameter start_table(const Hmm& model) {
  const std::span<const double> start = model.start();
  return {"start", {start.size()}, {start.begin(), start.end()}, Domain::distribution};
}

Parameter transitions_table(const Hmm& model) {
  const std::span<const double> weights = model.transitions().weights();
  const std::size_t states = model.transitions().nodes();
  const std::size_t rows = weights.size() == states * states ? states : 1;
  return {"transitions", {rows, states}, {weights.begin(), weights.end()}, Domain::distribution};
}

ParameterSpace::ParameterSpace(const Hmm& reference, const Estimation& estimation)
    : states_(reference.structure() ? 0 : reference.start().size()),
      covers_emissions_(built_in(*reference.emissions())) {
  if (reference.structure()) {
    add(reference.structure()->describe(), estimation);
  } else {
    add_chain(reference, estimation);
  }
  chain_size_ = free_.size();
  if (covers_emissions_) add(reference.emissions()->describe(), estimation);
}

void ParameterSpace::add_chain(const Hmm& reference, const Estimation& estimation) {
  add(start_table(reference), estimation);
  groups_.push_back({0, states_, Domain::distribution});
  add(transitions_table(reference), estimation);
  const std::span<const std::size_t> offsets = reference.transitions().offsets();
  for (std::size_t state = 0; state < states_; ++state) {
    groups_.push_back(
        {states_ + offsets[state], states_ + offsets[state + 1], Domain::distribution});
  }
}

void ParameterSpace::add(const Description& description, const Estimation& estimation) {
  for (const Parameter& parameter : description.parameters) {
    const bool by_rows = parameter.domain == Domain::distribution;
    const std::size_t width = by_rows ? parameter.shape.back() : parameter.values.size();
    std::size_t first = free_.size();
    add(parameter, estimation);
    for (; first < free_.size(); first += width) {
      groups_.push_back({first, first + width, parameter.domain});
    }
  }
  for (std::size_t part = 0; part < description.parts.size(); ++part) {
    add(description.parts[part], part_estimation(estimation, part, 0, 0, 0));
  }
}

void ParameterSpace::add(const Parameter& parameter, const Estimation& estimation) {
  const Domain domain = parameter.domain;
  if (domain == Domain::constant) return free_.resize(free_.size() + parameter.values.size());
  const Frozen frozen(estimation, parameter);
  for (std::size_t index = 0; index < parameter.values.size(); ++index) {
    const double value = parameter.values[index];
    const bool structural =
        (may_be_zero(domain) && value == 0) || (domain == Domain::probability && value == 1);
    free_.push_back(!structural && !frozen[index]);
    if (free_.back() && may_be_zero(domain)) ++liftable_;
  }
}

std::size_t ParameterSpace::chain_parameters() const {
  std::size_t count = 0;
  for (const Group& group : std::span(groups_).first(1 + states_)) {
    std::size_t free = 0;
    for (std::size_t index = group.first; index < group.end; ++index) free += free_[index] ? 1 : 0;
    count += std::max<std::size_t>(free, 1) - 1;
  }
  return count;
}

std::vector<double> ParameterSpace::flatten(const Hmm& model) const {
  std::vector<double> values;
  values.reserve(free_.size());
  const auto append = [&](std::span<const double> more) {
    values.insert(values.end(), more.begin(), more.end());
  };
  const auto append_all = [&](const Description& description) {
    for_each_parameter(description, [&](const Parameter& parameter) { append(parameter.values); });
  };
  if (model.structure()) {
    append_all(model.structure()->describe());
  } else {
    append(model.start());
    append(model.transitions().weights());
  }
  if (covers_emissions_) append_all(model.emissions()->describe());
  return values;
}

Hmm ParameterSpace::rebuild(const Hmm& model, std::span<const double> values,
                            bool with_emissions) const {
  const auto take = [&values](std::size_t count) {
    const std::span<const double> taken = values.first(count);
    values = values.subspan(count);
    return std::vector<double>(taken.begin(), taken.end());
  };
  const auto refill = [&](Description description) {
    for_each_parameter(description, [&](Parameter& parameter) {
      parameter.values = take(parameter.values.size());
    });
    return description;
  };
  const auto emissions = [&] {
    return with_emissions ? make_emissions(refill(model.emissions()->describe()))
                          : model.emissions();
  };
  if (model.structure()) {
    const StructurePtr structure = make_structure(refill(model.structure()->describe()));
    return model.with(structure, emissions());
  }
  std::vector<double> start = take(states_);
  const Transitions transitions = model.transitions().with_weights(take(chain_size_ - states_));
  return model.with(std::move(start), transitions, emissions());
}

Hmm ParameterSpace::lift(const Hmm& model, double rows) const {
  // A row pays for the floors of its own state, which may hold nearly all of them.
  const double floor = floor_cost / (std::max(rows, 1.0) * static_cast<double>(liftable_ + 1));
  std::vector<double> values = flatten(model);
  std::size_t changed_end = 0;
  for (const Group& group : groups_) {
    if (may_be_zero(group.domain) && lift(group, floor, values)) changed_end = group.end;
  }
  return changed_end == 0 ? model : rebuild(model, values, changed_end > chain_size_);
}

bool ParameterSpace::lift(const Group& group, double floor, std::span<double> values) const {
  const double ceiling = group.domain == Domain::probability ? 1 - floor : HUGE_VAL;
  double moved = 0;
  double* largest = nullptr;
  for (std::size_t index = group.first; index < group.end; ++index) {
    if (!free_[index]) continue;
    const double lifted = std::clamp(values[index], floor, ceiling);
    moved += std::abs(lifted - values[index]);
    values[index] = lifted;
    if (largest == nullptr || lifted > *largest) largest = &values[index];
  }
  if (moved == 0) return false;
  if (group.domain == Domain::distribution) *largest = std::max(floor, *largest - moved);
  return true;
}

ParameterSpace::Course ParameterSpace::course(const Hmm& first, const Hmm& second,
                                              const Hmm& third) const {
  Course course{.last = flatten(third), .origin = flatten(first), .velocity = flatten(second)};
  course.bend.resize(free_.size());
  double speed = 0;
  double curvature = 0;
  for (const auto& [begin, end, domain] : groups_) {
    for (std::size_t index = begin; index < end; ++index) {
      if (!free_[index]) continue;
      const double origin = to_coordinate(course.origin[index], domain);
      const double middle = to_coordinate(course.velocity[index], domain);
      const double last = to_coordinate(course.last[index], domain);
      course.origin[index] = origin;
      course.velocity[index] = difference(middle, origin, domain);
      course.bend[index] = difference(last, middle, domain) - course.velocity[index];
      // Leaving out what has the units of the data makes the length independent of them. The start
      // rests on so few rows that it would say little about the rest.
      const bool has_units = domain == Domain::real || domain == Domain::covariance;
      if ((has_units && index >= chain_size_) || index < states_) continue;
      speed += course.velocity[index] * course.velocity[index];
      curvature += course.bend[index] * course.bend[index];
    }
  }
  if (curvature > 0) course.length = std::sqrt(speed / curvature);
  return course;
}

ParameterSpace::Course ParameterSpace::line(const Hmm& first, const Hmm& second) const {
  Course straight = course(first, second, second);
  std::fill(straight.bend.begin(), straight.bend.end(), 0);
  return straight;
}

Hmm ParameterSpace::follow(const Course& course, double length, const Hmm& third) const {
  std::vector<double> values = course.last;
  for (const Group& group : groups_) {
    for (std::size_t index = group.first; index < group.end; ++index) {
      if (!free_[index]) continue;
      const double step = length * (2 * course.velocity[index] + length * course.bend[index]);
      values[index] = from_coordinate(course.origin[index] + step, group.domain, values[index]);
    }
    if (group.domain == Domain::distribution) rescale(group, course.last, values);
  }
  return rebuild(third, values, covers_emissions_);
}

/// Gives the free values of a distribution the total that they have in `like`.
void ParameterSpace::rescale(const Group& group, std::span<const double> like,
                             std::span<double> values) const {
  double wanted = 0;
  double total = 0;
  for (std::size_t index = group.first; index < group.end; ++index) {
    if (!free_[index]) continue;
    wanted += like[index];
    total += values[index];
  }
  for (std::size_t index = group.first; index < group.end; ++index) {
    if (free_[index]) values[index] = values[index] / total * wanted;
  }
}

}  // namespace onegin::training
