#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "inference/slices.hpp"

namespace onegin::inference {

/// The forward weights of every row, for algorithms that walk back through them.
///
/// Only the vectors between legs are kept. The rest are computed again for a window of legs at a
/// time, so memory does not grow with rows times states.
class Lattice {
 public:
  /// Borrows `problem`. Throws ImpossibleSequence.
  Lattice(const Problem& problem, Paths paths);

  /// Of all paths or of the best, summed over the sequences.
  double log_weight() const;

  /// Calls `visit` with the legs of each window that begins before row `end`, the last window
  /// first. Meanwhile any thread may ask about their own rows.
  void walk_back(std::size_t end, const std::function<void(Legs)>& visit);

  /// The states that a row may be in, and their weights up to a factor that depends on the row.
  struct Choices {
    std::span<const std::uint32_t> states;
    std::span<double> weights;
    bool logarithms = false;  ///< Always for Paths::best; otherwise where the range demands it.
  };
  /// Given the next row's state, or a silent node on the way to it; the choices may be silent nodes
  /// too. The weights are written to `room`, which holds one for each node.
  Choices before(std::size_t row, State next, double* room) const;
  /// For the last row of a sequence.
  Choices at_end(std::size_t row, double* room) const;

 private:
  void load(std::size_t window);
  void keep(const Batch& batch, kernels::PerStep<double> filtered, std::size_t first,
            std::size_t count);
  Legs legs_of(std::size_t window) const;

  const Problem& problem_;
  Paths paths_;
  Slices slices_;
  std::vector<Leg*> legs_;
  std::vector<std::size_t> windows_{0};  ///< The first leg of each, and then the number of legs.
  std::vector<std::uint32_t> all_states_;
  std::size_t loaded_ = unlimited;
  std::size_t first_row_ = 0;
  Buffer<double> weights_;
  Buffer<std::uint8_t> logarithms_;  ///< For each row of the window.
};

/// Whether a row of this leg is the last of its sequence.
inline bool ends_sequence(const Leg& leg, std::size_t row) {
  return leg.reached == nullptr && row == leg.last();
}

}  // namespace onegin::inference
