#include "training/run.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "onegin/error.hpp"
#include "training/convergence.hpp"

namespace onegin::training {
namespace {

constexpr std::size_t passes_per_stride = 9;  ///< At most.
constexpr std::size_t iterations_before_strides = 60;
constexpr double shortest_leap = 1.5;
constexpr double reach_factor = 4;
constexpr double rounding = 2e-15;  ///< Of the objective, relative to it.

}  // namespace

Run::Run(const Estimator& estimator, const Hmm& start, std::size_t plain_iterations)
    : estimator_(&estimator),
      estimate_(estimator.evaluate(start)),
      plain_iterations_(plain_iterations) {
  if (!estimator.specification().options().textbook) history_.push_back(estimate_.objective);
}

void Run::advance(std::size_t limit, double tolerance) {
  const Specification& specification = estimator_->specification();
  const std::size_t most = specification.options().max_iterations;
  const bool may_jump = estimator_->smooth() && specification.space().covers_emissions();
  while (iterations_ < std::min(limit, most) && !converged(tolerance)) {
    if (specification.options().textbook) {
      textbook_step();
      continue;
    }
    if (!may_jump || iterations_ < plain_iterations_ || iterations_ + passes_per_stride > most) {
      plain_step();
    } else if (iterations_ < iterations_before_strides) {
      leap();
    } else {
      stride();
    }
    history_.push_back(estimate_.objective);
  }
}

void Run::textbook_step() {
  const double log_likelihood = estimate_.statistics.log_likelihood;
  if (!history_.empty()) remaining_ = log_likelihood - history_.back();
  history_.push_back(log_likelihood);
  estimate_ = estimator_->step(estimate_);
  ++iterations_;
}

void Run::plain_step() {
  const double previous = gain_;
  gain_ = accept(estimator_->step(estimate_));
  ++iterations_;
  remaining_ = remaining_gain(gain_, previous);
}

/// Two steps, then a jump along their course that is kept only if it ends higher.
void Run::leap() {
  const Specification& specification = estimator_->specification();
  const Hmm first = estimate_.model;
  const double step_gain = accept(estimator_->step(estimate_));
  ++iterations_;
  const Hmm third = specification.maximise(estimate_.model, estimate_.statistics);
  const ParameterSpace::Course course = specification.space().course(first, estimate_.model, third);
  const double length = std::min(course.length, reach_);

  const bool worthwhile = length >= shortest_leap && step_gain > 0;
  const std::optional<Estimate> landed = worthwhile ? jump(course, length, third) : std::nullopt;
  // A step after the jump restores every constraint, and damps what the jump overshot.
  Estimate next = landed ? estimator_->step(*landed) : estimator_->evaluate(third);
  ++iterations_;
  const bool kept = landed && next.objective >= estimate_.objective;
  if (landed && !kept) {
    next = estimator_->evaluate(third);
    ++iterations_;
  }
  if (kept && length == reach_) reach_ *= reach_factor;
  if (worthwhile && !kept) reach_ = std::max(2.0, length / reach_factor);
  // Leaps gain unevenly, so a single small one proves nothing.
  const double previous = std::exchange(gain_, step_gain + accept(std::move(next)));
  remaining_ = step_gain > 0 ? std::max(gain_ + previous, step_gain * course.length) : gain_;
}

/// Two leaps with Nesterov's momentum, for the long curved ridges that surplus states make. Leaps
/// alone only creep along those.
void Run::stride() {
  const Estimate base = estimate_;
  if (behind_) {
    // Half a length along a straight course is one step.
    const auto course = estimator_->specification().space().line(*behind_, base.model);
    const double length = (1 + strides_ / (strides_ + 1)) / 2;
    estimate_ = jump(course, length, base.model).value_or(base);
  }
  leap();
  leap();
  const double gain = estimate_.objective - base.objective;
  if (!behind_ || gain >= 0) {
    if (remaining_ > 0) remaining_ = std::max(remaining_, gain * (strides_ + 1));
    behind_ = base.model;
    ++strides_;
  } else {
    estimate_ = base;
    remaining_ = infinity;
    behind_.reset();
    strides_ = 0;
  }
}

/// Nothing if it leaves the valid models, by a covariance that is not positive definite for
/// example.
std::optional<Estimate> Run::jump(const ParameterSpace::Course& course, double length,
                                  const Hmm& last) {
  const Specification& specification = estimator_->specification();
  try {
    const Hmm landed = specification.admit(specification.space().follow(course, length, last));
    ++iterations_;
    return estimator_->evaluate(landed);
  } catch (const Error&) {
    return std::nullopt;
  }
}

/// Returns the gain, or zero if it is lost in rounding.
double Run::accept(Estimate next) {
  const double gain = next.objective - estimate_.objective;
  estimate_ = std::move(next);
  // A start from outside the constraints loses by its first step, which is no sign of a maximum.
  if (iterations_ == 0 && gain < -rounding * std::abs(estimate_.objective)) {
    history_.clear();
    return -gain;
  }
  return gain > rounding * std::abs(estimate_.objective) ? gain : 0;
}

}  // namespace onegin::training
