#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <vector>

#include "inference/batch.hpp"

namespace onegin::inference {

/// Beyond any count, yet safe to multiply by the lanes.
inline constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max() / 64;

/// Whether all paths are summed, or the best one is sought.
enum class Paths { all, best };

/// Works on a batch, and returns false if it must be repeated in wide arithmetic.
using BatchWork = std::function<bool(const Batch&)>;

/// How many legs a batch must average to beat running them one by one.
std::size_t least_useful_lanes(const Problem& problem);

/// Legs grouped into batches, and the batches into parts for threads to take.
///
/// The grouping depends on the data alone, so sums over parts are the same for any threads.
class Schedule {
 public:
  /// A leg longer than `longest_in_lanes` runs alone.
  Schedule(const Problem& problem, std::vector<Leg*> legs, std::size_t longest_in_lanes = unlimited,
           std::size_t most_parts = unlimited);

  std::size_t parts() const { return part_ends_.size(); }
  Legs legs_of(std::size_t part) const;
  void run_part(std::size_t part, Paths paths, const BatchWork& work) const;
  void run(Paths paths, const BatchWork& work) const;

 private:
  std::size_t first_batch(std::size_t part) const { return part == 0 ? 0 : part_ends_[part - 1]; }
  Legs batches(std::size_t first, std::size_t end) const;

  const Problem& problem_;
  std::vector<Leg*> legs_;
  std::vector<std::size_t> batch_ends_;  ///< In legs.
  std::vector<std::size_t> part_ends_;   ///< In batches.
};

std::vector<Leg*> addresses(std::span<Leg> legs);

/// Runs the legs in one direction and keeps only the vectors at their ends.
void carry(const Problem& problem, std::vector<Leg*> legs, Paths paths, Direction direction,
           std::size_t fan = 1);

}  // namespace onegin::inference
