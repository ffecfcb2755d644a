#pragma once

#include <vector>

#include "models/chain/graph.hpp"

// State reduction after Grassmann, Taksar and Heyman: a state is taken out of a chain by passing
// the moves into it on to where it leads. Nothing is subtracted, so every result has a small
// relative error however weakly the parts of the chain are linked.

namespace onegin {

/// Some states of a chain, with the moves among them. Moves from a state to itself are left out.
struct Subchain {
  /// The part of `graph` on `states`, which rise, and which it numbers from 0.
  static Subchain of(const Graph& graph, std::span<const State> states);

  Graph moves;
  std::vector<double> exits;  ///< The weight of each state's moves to states outside.
};

/// A state as it was when it was taken out.
struct Eliminated {
  State state = 0;
  double leaving = 0;  ///< The weight of all its moves, exits included. Never zero.
  std::vector<Edge> in;
  std::vector<Edge> out;
};

struct Elimination {
  std::vector<Eliminated> steps;
  /// The states that were too many and too entangled to take out, and the chain among them.
  std::vector<State> core_states;
  Subchain core;
};

Elimination eliminate(const Subchain& chain);

}  // namespace onegin
