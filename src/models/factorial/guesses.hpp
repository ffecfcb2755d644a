#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace onegin {

/// A combination of states, with a field of bits for each chain.
using Code = std::uint64_t;

struct Guess {
  Code code = 0;
  std::uint32_t parent = 0;  ///< Among the guesses of the row before.
  bool varied = false;
  double prior = 0;  ///< The parent's score and the move from it.
  double score = 0;
  double hint = 0;  ///< It decides which guesses are kept, but is no part of a path's score.

  double promise() const { return score + hint; }
};

/// The best guess of each combination for one row, unless it is far behind the leader.
class Guesses {
 public:
  std::vector<Guess>& all() { return guesses_; }
  /// After `prune`, the best few in order.
  std::span<Guess> leaders();
  /// A guess has to promise more than this.
  double least() const { return least_; }

  void clear();
  void offer(const Guess& guess);
  /// Keeps as many as the beam holds.
  void prune();

 private:
  std::uint16_t& slot_of(Code code);
  void index();

  std::vector<Guess> guesses_;
  std::vector<std::uint16_t> slots_;  ///< A hash table of places among the guesses, from 1.
  double least_ = 0;
};

}  // namespace onegin
