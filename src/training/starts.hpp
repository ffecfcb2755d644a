#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "training/estimator.hpp"
#include "training/partition.hpp"

namespace onegin::training {

/// Makes the models that a search climbs from. Each is an assignment of rows to states, turned into
/// parameters by the emissions' own M-step.
class Starts {
 public:
  /// Keeps a reference to `estimator`.
  Starts(const Estimator& estimator, std::span<const ColumnProfile> columns);

  /// From the data alone. Number 0 is the most obvious.
  Hmm fresh(std::size_t number, Random& random) const;

  /// The rows as a model assigns them once it has lost a state.
  struct Vacancy {
    std::size_t state = 0;
    std::vector<State> assignment;
  };
  /// For the states that `model` needs least, those first.
  std::vector<Vacancy> vacancies(const Hmm& model, std::size_t count, Random& random) const;
  /// Fills a vacancy by splitting the rows of one of the other states.
  Hmm split(const Vacancy& vacancy, std::size_t state, Random& random) const;

 private:
  Recipe draw_recipe(std::size_t rows, std::size_t groups, Random& random) const;
  Hmm model_of(std::vector<State> assignment, Random& random) const;
  EmissionsPtr mixtures_of(std::span<const State> assignment, double blur, Random& random) const;

  const Estimator& estimator_;
  const Specification& specification_;
  const Sequences& data_;
  Partitioner partitioner_;
  bool left_right_;
  bool symbolic_;
  EmissionsPtr components_;  ///< Blank, one state for each component, if the states are mixtures.
};

}  // namespace onegin::training
