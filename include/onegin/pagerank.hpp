#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace onegin {

/// The most nodes that `pagerank` takes.
inline constexpr std::size_t max_nodes = std::size_t{1} << 27;

/// Borrowed directed edges between nodes that count from 0.
struct Edges {
  std::span<const std::int32_t> sources;
  std::span<const std::int32_t> targets;
  /// None, or one for each edge. A repeated edge counts once without weights; its weights add.
  std::span<const double> weights;
};

struct RankOptions {
  double damping = 0.85;     ///< The probability of following an edge; below 1.
  double tolerance = 1e-10;  ///< Bounds the sum of the errors of all the ranks.
  /// A weight for each node, by which jumps land. By default they land evenly on the nodes that
  /// have an edge, so that unused numbers get rank 0.
  std::span<const double> teleport;
  unsigned threads = 0;
};

/// The stationary distribution of a walk that follows an edge or else jumps. From a node without a
/// way out it always jumps. The result does not depend on the threads.
std::vector<double> pagerank(const Edges& edges, const RankOptions& options = {});

}  // namespace onegin
