#pragma once

#include <array>
#include <span>
#include <vector>

#include "onegin/profile.hpp"

namespace onegin::profile {

/// What families of one molecule tend to look like.
struct Priors {
  /// One kind of column: how common it is, and the parameters of its Dirichlet distribution.
  struct Component {
    double weight;
    std::vector<double> counts;
  };

  static const Priors& of(Molecule molecule);

  /// The posterior mean of a match state's emissions, given `counts` times `scale`.
  void estimate_match(std::span<const double> counts, double scale, std::span<double> mean) const;

  std::vector<Component> columns;
  std::array<double, ProfileParameters::moves> moves;  ///< Pseudo-counts.
  double information;  ///< The bits for each node at which remote members are found best.
};

}  // namespace onegin::profile
