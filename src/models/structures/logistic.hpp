#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "onegin/emissions.hpp"

namespace onegin {

/// Transitions that are a multinomial logistic function of C covariates. A missing covariate is
/// taken to be at its centre. Arrays over pairs of states are [tile][from][to][lane].
class LogisticTransitions {
 public:
  /// Borrows nothing from the checked description.
  explicit LogisticTransitions(const Description& description);

  std::size_t states() const { return states_; }
  std::size_t covariates() const { return centres_.size(); }

  /// Whether a move has coefficients to estimate. The odds are against staying, or if that is not
  /// allowed against the first move that is.
  bool estimates(std::size_t from, std::size_t to) const;

  void log_probabilities(const Tiles& covariates, double* out) const;
  /// One that is not zero is at least e^-300 / K.
  void probabilities(const Tiles& covariates, double* out) const;
  std::vector<double> probabilities(std::size_t from, std::span<const double> covariates) const;

  /// The gradient and curvature of the log-probability of the moves, at these coefficients.
  std::vector<Section> statistics_layout() const;
  void accumulate(const Tiles& covariates, const double* moves, std::span<double> statistics) const;

  /// Moves the coefficients in `description` by a step that never lowers that log-probability.
  void improve(std::span<const double> statistics, const Estimation& estimation,
               Description& description) const;
  std::size_t free_parameters(const Description& description, const Estimation& estimation) const;

 private:
  /// One of a state's coefficients. Term 0 is the intercept, and term c + 1 goes with covariate c.
  struct Unknown {
    std::size_t to;
    std::size_t term;
  };

  std::size_t terms() const { return 1 + covariates(); }
  std::size_t rivalries() const { return states_ * (states_ - 1) / 2; }
  Tiles centred(const Tiles& covariates, double* out) const;
  void add_gradient(const Tiles& centred, const double* moves, const double* expected,
                    double* gradient) const;
  std::vector<Unknown> unknowns(std::size_t from, const Description& description,
                                const Estimation& estimation) const;
  std::vector<double> curvature(std::span<const Unknown> unknowns, const double* records) const;
  std::vector<double> step(std::size_t from, std::span<const Unknown> unknowns,
                           std::span<const double> statistics) const;

  std::size_t states_;
  std::vector<double> intercepts_;  ///< Minus infinity for a move that is not allowed.
  std::vector<double> slopes_;
  std::vector<double> centres_;
};

}  // namespace onegin
