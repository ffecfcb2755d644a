#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "onegin/sequences.hpp"

namespace onegin::training {

/// Successive rows of one sequence.
struct Piece {
  std::size_t sequence = 0;
  std::size_t first = 0;  ///< Counted over all the data.
  std::size_t length = 0;
};

/// All the rows of sequences that have weight, in pieces of at most `longest` rows.
std::vector<Piece> cut(const Sequences& data, std::size_t longest);

/// A copy of some pieces of the data, with their labels and weights. Pieces that follow each other
/// in one sequence are joined again, and the rest are sequences of their own.
class Excerpt {
 public:
  Excerpt(const Sequences& data, std::span<const Piece> pieces);
  Excerpt(const Excerpt&) = delete;
  Excerpt& operator=(const Excerpt&) = delete;

  const Sequences& sequences() const { return sequences_; }

 private:
  Sequences copy(const Sequences& data, std::span<const Piece> pieces);

  std::vector<double> values_;
  std::vector<State> labels_;
  std::vector<double> weights_;
  Sequences sequences_;
};

}  // namespace onegin::training
