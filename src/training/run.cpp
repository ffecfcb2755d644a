#include "training/run.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "onegin/error.hpp"

namespace onegin::training {
namespace {

constexpr std::size_t passes_per_leap = 4;  ///< At most.
constexpr double shortest_leap = 1.5;
constexpr double reach_factor = 4;
constexpr double slowest_rate = 0.9999;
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
  const bool may_leap = estimator_->smooth() && specification.space().covers_emissions();
  const std::size_t most = specification.options().max_iterations;
  while (iterations_ < std::min(limit, most) && !converged(tolerance)) {
    if (specification.options().textbook) {
      textbook_step();
    } else if (may_leap && iterations_ >= plain_iterations_ &&
               iterations_ + passes_per_leap <= most) {
      leap();
    } else {
      plain_step();
    }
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
  // Near a maximum the gains form a geometric series, whose sum is Aitken's estimate.
  const double rate = previous > 0 ? std::min(gain_ / previous, slowest_rate) : slowest_rate;
  remaining_ = gain_ / (1 - rate);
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

  std::optional<Estimate> next;
  if (length >= shortest_leap && step_gain > 0) {
    next = try_landing(course, length, third);
    if (!next) reach_ = std::max(2.0, length / reach_factor);
    if (next && length == reach_) reach_ *= reach_factor;
  }
  if (!next) {
    next = estimator_->evaluate(third);
    ++iterations_;
  }
  // Leaps gain unevenly, so a single small one proves nothing.
  const double previous = std::exchange(gain_, step_gain + accept(std::move(*next)));
  remaining_ = step_gain > 0 ? std::max(gain_ + previous, step_gain * course.length) : gain_;
}

/// The step after the jump restores every constraint, and damps what the jump overshot.
std::optional<Estimate> Run::try_landing(const ParameterSpace::Course& course, double length,
                                         const Hmm& third) {
  const Specification& specification = estimator_->specification();
  try {
    const Hmm landed = specification.admit(specification.space().follow(course, length, third));
    iterations_ += 2;
    Estimate settled = estimator_->step(estimator_->evaluate(landed));
    if (settled.objective >= estimate_.objective) return settled;
  } catch (const Error&) {
    // The jump left the valid models, with a covariance that is not positive definite for example.
    return std::nullopt;
  }
  return std::nullopt;
}

/// Returns the gain, or zero if it is lost in rounding.
double Run::accept(Estimate next) {
  const double gain = next.objective - estimate_.objective;
  estimate_ = std::move(next);
  history_.push_back(estimate_.objective);
  // A start from outside the constraints loses by its first step, which is no sign of a maximum.
  if (iterations_ == 0) return std::abs(gain);
  return gain > rounding * std::abs(estimate_.objective) ? gain : 0;
}

}  // namespace onegin::training
