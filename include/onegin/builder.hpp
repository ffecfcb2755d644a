#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "onegin/hmm.hpp"

// Models with named, silent and end states, and models made of other models (docs/structure.md).

namespace onegin {

/// Collects states and moves by name, in any order.
class Builder {
 public:
  /// A state that emits. Each takes the next state of the emissions that `build` is given.
  Builder& state(const std::string& name);
  /// A state that emits nothing. One with no move out is an end, and if a model has any, each
  /// sequence must finish in one.
  Builder& silent(const std::string& name);
  Builder& start(const std::string& name, double probability = 1);
  Builder& move(const std::string& from, const std::string& to, double probability = 1);

  /// Gives the names of the states to `schema`. Throws Error if a name is unknown, probabilities do
  /// not sum to 1, or silent states form a cycle.
  Hmm build(EmissionsPtr emissions, Schema schema = {}) const;

 private:
  struct Move {
    std::string from;
    std::string to;
    double probability;
  };

  std::vector<std::string> states_;
  std::vector<std::string> silent_;
  std::map<std::string, double> start_;
  std::vector<Move> moves_;
};

/// A model within a larger one, where its state "a" is called "name.a". All the pieces of a model
/// have emissions of one family and shape, and none has a Structure.
struct Piece {
  std::string name;
  Hmm model;
  double weight = 1;  ///< Its odds among alternatives.
};

/// Each piece begins where the one before it ends, so all but the last need an end.
Hmm in_series(const std::vector<Piece>& pieces);

/// One of the pieces, chosen by weight. Either all have an end, or none.
Hmm in_parallel(const std::vector<Piece>& pieces);

/// At its end, the model begins again with this probability. It must not be able to end without
/// emitting, which would be a silent cycle.
Hmm in_loop(const Hmm& model, double again);

/// The model with an end, to which each state k moves with `probabilities[k]`. Its other moves
/// keep their proportions.
Hmm with_end(const Hmm& model, std::span<const double> probabilities);

}  // namespace onegin
