#pragma once

#include <cstddef>
#include <vector>

#include "training/estimator.hpp"
#include "training/excerpt.hpp"

// How much a search does. That depends on the size of the problem, and never on the clock.

namespace onegin::training {

struct Effort {
  std::size_t attempts = 1;  ///< Races of fresh starts, each followed by moves from its winner.
  std::size_t starts = 1;    ///< In each of those races.
  std::size_t moves = 0;     ///< In each round of moves.
  std::size_t rounds = 0;    ///< At most, in each attempt.
  std::size_t lap = 1;       ///< Iterations before a race drops anyone.
};

/// `groups` is the number of states or components that moves choose among.
Effort effort_for(const Estimator& estimator, std::size_t groups);

/// Pieces spread evenly over long data, or none if the search can afford the whole.
std::vector<Piece> part_to_search(const Estimator& estimator);

}  // namespace onegin::training
