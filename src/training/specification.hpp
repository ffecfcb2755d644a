#pragma once

#include <cstddef>
#include <span>

#include "onegin/fit.hpp"
#include "training/checks/columns.hpp"
#include "training/parameter_space.hpp"

namespace onegin::training {

/// The models that a fit with one number of states chooses among, and its prior over them.
class Specification {
 public:
  /// Keeps a reference to `options`. A structure in them comes with `starts` that have it.
  Specification(const Sequences& data, const FitOptions& options, std::size_t states,
                std::span<const ColumnProfile> columns, std::vector<Hmm> starts = {});

  const FitOptions& options() const { return options_; }
  /// The `init` of the options, the first of the starts, or else a model whose states are all
  /// alike. Its zeros are the structural ones.
  const Hmm& reference() const { return reference_; }
  /// All that a search is to climb from; with none, it makes its own.
  std::span<const Hmm> starts() const { return starts_; }
  /// With the priors, frozen parameters and floors that the other options imply.
  const Estimation& estimation() const { return estimation_; }
  const ParameterSpace& space() const { return space_; }
  /// The number of rows, each counted with the weight of its sequence.
  double rows() const { return rows_; }
  /// For when the data were only an excerpt.
  void set_rows(double rows) { rows_ = rows; }
  std::size_t free_parameters() const;

  /// The nearest model whose probabilities are above their floor and whose start is as specified.
  Hmm admit(const Hmm& model) const;
  /// The M-step.
  Hmm maximise(const Hmm& model, const Statistics& statistics) const;
  /// Up to a constant.
  double log_prior(const Hmm& model) const;

 private:
  const FitOptions& options_;
  std::vector<Hmm> starts_;
  Hmm reference_;
  Estimation estimation_;
  ParameterSpace space_;
  double rows_ = 0;
};

}  // namespace onegin::training
