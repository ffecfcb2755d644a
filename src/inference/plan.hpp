#pragma once

#include <cstddef>
#include <span>

#include "inference/schedule.hpp"

namespace onegin::inference {

/// How the vectors at the seams between the slices of a long sequence are found.
enum class Strategy {
  guess,     ///< From a flat start some rows earlier, and checked afterwards.
  transfer,  ///< Exactly, by carrying one vector for each state through every slice.
  in_turn,   ///< Exactly, by running each slice after the one before it.
};

/// How sequences are cut so that they fill the lanes and the threads.
struct Plan {
  std::size_t longest_whole = unlimited;  ///< Longer sequences are cut,
  std::size_t slice = unlimited;          ///< into slices of at most this many steps.
  Strategy strategy = Strategy::in_turn;
  std::size_t warm_up = 0;  ///< The rows from which a seam is guessed.
};

/// The longest leg that can run in lanes while `bytes` are kept for each of its states and rows.
std::size_t longest_in_lanes(const Problem& problem, std::size_t bytes);

Plan make_plan(const Problem& problem, Paths paths, std::size_t longest_in_lanes);

/// Hilbert's projective distance between two vectors of logarithms: the most that the ratio of two
/// weights differs, less what rounding explains. No step of a recursion increases it.
double projective_distance(std::span<const double> left, std::span<const double> right);

}  // namespace onegin::inference
