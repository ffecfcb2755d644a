#pragma once

#include <cstddef>
#include <span>

#include "training/estimator.hpp"

namespace onegin::training {

/// The renumberings that neither labels, constraints nor given priors can tell from the original.
struct Symmetry {
  std::size_t fixed = max_states;  ///< The states before this one keep their numbers.
  bool components = false;         ///< Whether those of a mixture may change places.
};

Symmetry symmetry_of(const Estimator& estimator);

/// Renumbers `model` so that its `path` agrees with `pivot` on as many rows as it can. With `each`
/// components in a state, the paths are of components.
Hmm relabel(const Hmm& model, std::span<const State> path, std::span<const State> pivot,
            Symmetry symmetry, std::size_t each);

}  // namespace onegin::training
