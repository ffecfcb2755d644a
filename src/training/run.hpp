#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "base/numbers.hpp"
#include "training/estimator.hpp"

namespace onegin::training {

/// The training loop: a climb from one starting model, which can be paused and taken up again.
class Run {
 public:
  /// Keeps a reference to `estimator`. The first `plain_iterations` are not accelerated.
  Run(const Estimator& estimator, const Hmm& start, std::size_t plain_iterations = 3);

  /// Iterates until converged, or until it has made `limit` iterations in all or as many as the
  /// options allow. The objective never falls.
  void advance(std::size_t limit, double tolerance);

  const Estimate& estimate() const { return estimate_; }
  /// Whether the objective is within about `tolerance` of its limit.
  bool converged(double tolerance) const { return remaining_ < tolerance; }
  /// Passes over the data after the first.
  std::size_t iterations() const { return iterations_; }
  const std::vector<double>& history() const { return history_; }

 private:
  void textbook_step();
  void plain_step();
  void leap();
  void stride();
  std::optional<Estimate> jump(const ParameterSpace::Course& course, double length,
                               const Hmm& last);
  double accept(Estimate next);

  const Estimator* estimator_;
  Estimate estimate_;
  std::size_t plain_iterations_;
  std::size_t iterations_ = 0;
  std::vector<double> history_;
  double gain_ = 0;  ///< Of the latest step or leap.
  double remaining_ = infinity;
  double reach_ = 4;           ///< The longest leap that is trusted.
  std::optional<Hmm> behind_;  ///< Where the latest stride began, unless it failed.
  double strides_ = 0;         ///< That have succeeded in a row.
};

}  // namespace onegin::training
