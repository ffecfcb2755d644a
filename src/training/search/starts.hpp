#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "training/estimator.hpp"
#include "training/search/partition.hpp"

namespace onegin::training {

/// The model with next to no way into `state`.
Hmm without_state(const Hmm& model, std::size_t state);

/// Makes the models that a search climbs from. Each is an assignment of rows to groups, turned into
/// parameters by the emissions' own M-step. The groups are the states or, where mixtures are free
/// to trade them, the components.
class Starts {
 public:
  /// Keeps a reference to `estimator`.
  Starts(const Estimator& estimator, std::span<const ColumnProfile> columns);

  std::size_t groups() const { return groups_; }

  /// From the data alone. Number 0 is the most obvious.
  Hmm fresh(std::size_t number, Random& random) const;

  /// The rows as a model assigns them once it has lost a group.
  struct Vacancy {
    std::size_t group = 0;
    std::vector<State> assignment;
  };
  /// For the groups that `model` needs least, those first.
  std::vector<Vacancy> vacancies(const Hmm& model, std::size_t count, Random& random) const;
  /// Fills a vacancy by splitting the rows of one of the other groups.
  Hmm split(const Vacancy& vacancy, std::size_t group, Random& random) const;

 private:
  Recipe draw_recipe(std::size_t rows, std::size_t groups, Random& random) const;
  void renumber(std::vector<State>& assignment) const;
  std::vector<State> into_components(std::span<const State> states, Random& random) const;
  Hmm from_states(std::span<const State> states, Random& random) const;
  Hmm from_components(std::span<const State> components, Random& random) const;
  Hmm from_groups(std::vector<State> assignment, Random& random) const;
  Hmm estimate(const EmissionsPtr& emissions, std::span<const State> states, double blur,
               Random& random) const;
  double draw_blur(Random& random) const;

  const Estimator& estimator_;
  const Specification& specification_;
  const Sequences& data_;
  Partitioner partitioner_;
  bool left_right_;
  bool symbolic_;
  std::size_t states_;
  std::size_t groups_;
  EmissionsPtr components_;  ///< Blank, one state for each component, if the states are mixtures.
};

}  // namespace onegin::training
