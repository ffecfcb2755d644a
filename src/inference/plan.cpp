#include "inference/plan.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "base/numbers.hpp"

namespace onegin::inference {
namespace {

/// Beyond this, carrying a vector for each state costs more than a lone recursion.
constexpr std::size_t most_transfer_states = 4;
constexpr std::size_t shortest_slice = 8;
constexpr std::size_t least_slice_in_lanes = 128;
/// Long enough to make its ends cheap, and short enough for the cache.
constexpr std::size_t cached_slice = 1024;

/// The sequences that are worth cutting.
struct LongSequences {
  LongSequences(const Problem& problem, std::size_t longest_whole) {
    for (std::size_t sequence = 0; sequence < problem.sequences(); ++sequence) {
      const std::size_t length = problem.length(sequence);
      if (length <= longest_whole) continue;
      indices.push_back(sequence);
      rows += length;
      longest = std::max(longest, length);
    }
  }

  std::vector<std::size_t> indices;
  std::size_t rows = 0;
  std::size_t longest = 0;
};

/// Runs pairs of recursions from unlike starts, at places spread over the long sequences.
class Pilot {
 public:
  static constexpr double initial_distance = 8;

  Pilot(const Problem& problem, const LongSequences& sequences, std::size_t most_steps)
      : problem_(problem), vectors_(lanes * problem.states()), legs_(lanes) {
    const std::size_t states = problem.states();
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const std::size_t place = lane / 2;
      const std::size_t sequence = sequences.indices[place * sequences.indices.size() / places];
      const std::size_t length = problem.length(sequence);
      const std::size_t slack = length - std::min(length, most_steps + 1);
      double* vector = &vectors_[lane * states];
      legs_[lane] = {.first = problem.offsets[sequence] + slack * place / places,
                     .rows = 1,
                     .entry = vector,
                     .reached = vector};
      for (std::size_t state = 0; lane % 2 == 1 && state < states; ++state) {
        const std::size_t rank = (state + place) % states;
        vector[state] = -initial_distance * static_cast<double>(rank) / static_cast<double>(states);
      }
    }
  }

  /// Returns the greatest distance left within a pair.
  double advance(Paths paths, std::size_t steps) {
    for (Leg& leg : legs_) {
      leg.first = leg.last();
      leg.rows = steps + 1;
    }
    carry(problem_, addresses(legs_), paths, Direction::forward);
    const std::size_t states = problem_.states();
    double distance = 0;
    for (std::size_t lane = 0; lane < lanes; lane += 2) {
      distance = std::max(distance, projective_distance({legs_[lane].reached, states},
                                                        {legs_[lane + 1].reached, states}));
    }
    return distance;
  }

 private:
  static constexpr std::size_t places = lanes / 2;

  const Problem& problem_;
  std::vector<double> vectors_;
  std::vector<Leg> legs_;
};

/// The rows after which the chain has forgotten its start, unless that is more than `most`.
///
/// The distance falls geometrically, so the pilot stops a third of the way to the last digit. A
/// wrong answer costs only time, since every seam is checked.
std::optional<std::size_t> find_warm_up(const Problem& problem, Paths paths,
                                        const LongSequences& sequences, std::size_t most) {
  constexpr double goal = 1e-4;
  const std::size_t factor = paths == Paths::best ? 2 : 3;  // Best paths merge abruptly.
  const std::size_t most_steps = std::min(most / factor, sequences.longest - 1);
  Pilot pilot(problem, sequences, most_steps);
  for (std::size_t steps = 0; steps < most_steps;) {
    const std::size_t more = std::min(std::max<std::size_t>(12, steps / 3), most_steps - steps);
    const double distance = pilot.advance(paths, more);
    steps += more;
    if (distance < goal) return factor * steps;
    const double progress = std::log(Pilot::initial_distance / std::min(distance, 4.0)) /
                            std::log(Pilot::initial_distance / goal);
    const bool hopeless = static_cast<double>(steps) > progress * static_cast<double>(most_steps);
    if (hopeless && steps >= 96) break;
  }
  return std::nullopt;
}

/// The longest slices up to `wanted` that fill whole batches, and an even number of them.
std::size_t even_slices(std::size_t rows, std::size_t wanted) {
  const std::size_t batches = divide_up(rows, lanes * wanted);
  return std::max(shortest_slice,
                  divide_up(rows, lanes * (batches == 1 ? 1 : round_up(batches, 2))));
}

}  // namespace

std::size_t longest_in_lanes(const Problem& problem, std::size_t bytes) {
  const std::size_t budget = std::size_t{problem.nodes() <= 64 ? 24U : 48U} << 20;  // Per thread.
  return std::max(budget / (bytes * problem.nodes() * lanes), shortest_slice + 1);
}

Plan make_plan(const Problem& problem, Paths paths, std::size_t longest_in_lanes) {
  const std::size_t longest_whole =
      std::min(longest_in_lanes, std::clamp<std::size_t>(problem.rows() / 12, 256, 2048));
  if (problem.rows() <= longest_whole) return {};
  const LongSequences sequences(problem, longest_whole);
  if (sequences.indices.empty()) return {};

  // With thousands of states, slices short enough for the lanes would have too many seams to keep.
  // Lone ones are as long as makes their own memory like that of the seams.
  if (longest_in_lanes < least_slice_in_lanes) {
    const auto balanced = static_cast<std::size_t>(2 * std::sqrt(sequences.rows));
    const std::size_t slice = std::max(lanes * longest_in_lanes, balanced);
    return {slice, slice, Strategy::in_turn};
  }

  // Each way costs a multiple of one pass with full lanes.
  const std::size_t states = problem.states();
  const std::size_t lone_cost = lanes / least_useful_lanes(problem) + (states <= 32 ? 2 : 0);
  const bool fills_lanes = sequences.rows >= least_useful_lanes(problem) * sequences.longest;
  const bool transfers =
      states <= most_transfer_states && problem.nodes() == states && !fills_lanes;
  const std::size_t exact_cost = transfers ? states : fills_lanes ? 2 : lone_cost;

  const std::size_t most_slice = longest_in_lanes - 1;
  const std::size_t slice = even_slices(sequences.rows, most_slice);
  const std::size_t most_warm_up = (exact_cost - 1) * slice * 2 / 3;
  if (most_warm_up >= 96) {
    if (const auto warm_up = find_warm_up(problem, paths, sequences, most_warm_up)) {
      // Where nothing is kept for each row, only the threads need more than one batch.
      const std::size_t shared = longest_in_lanes == unlimited ? divide_up(slice, 2) : 0;
      const std::size_t wanted = std::min(
          std::max(std::clamp(shared, 16 * *warm_up, 64 * *warm_up), cached_slice), most_slice);
      return {longest_whole, even_slices(sequences.rows, wanted), Strategy::guess, *warm_up};
    }
  }
  if (transfers) {
    return {longest_whole, even_slices(sequences.rows, std::min(cached_slice, most_slice)),
            Strategy::transfer};
  }
  return {fills_lanes ? longest_in_lanes : lanes * longest_in_lanes,
          even_slices(sequences.rows, std::min(cached_slice, most_slice)), Strategy::in_turn};
}

double projective_distance(std::span<const double> left, std::span<const double> right) {
  constexpr double rounding = 4e-15;
  double above = -infinity;
  double below = infinity;
  for (std::size_t state = 0; state < left.size(); ++state) {
    if (left[state] == -infinity && right[state] == -infinity) continue;
    const double difference = left[state] - right[state];
    if (!std::isfinite(difference)) return infinity;
    const double noise = rounding * std::abs(left[state]);
    above = std::max(above, difference - noise);
    below = std::min(below, difference + noise);
  }
  return std::max(above - below, 0.0);
}

}  // namespace onegin::inference
