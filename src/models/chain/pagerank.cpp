#include "onegin/pagerank.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "base/parallel.hpp"
#include "onegin/matrix.hpp"

namespace onegin {
namespace {

/// The ranks of two blocks of nodes fit in a core's own cache.
constexpr std::size_t block_nodes = 1 << 15;
constexpr std::size_t edges_per_part = 1 << 20;

bool is_weight(double value) { return value >= 0 && value < infinity; }

void check_weights(std::span<const double> weights, const char* noun) {
  const auto wrong = std::find_if_not(weights.begin(), weights.end(), is_weight);
  if (wrong == weights.end()) return;
  fail("{} {} has weight {}; a weight is a number from 0 up", noun, wrong - weights.begin(),
       *wrong);
}

std::size_t count_nodes(const Edges& edges, std::size_t given) {
  if (edges.targets.size() != edges.sources.size() ||
      (!edges.weights.empty() && edges.weights.size() != edges.sources.size())) {
    fail("there are {} sources, {} targets and {} weights", edges.sources.size(),
         edges.targets.size(), edges.weights.size());
  }
  if (edges.sources.empty() && given == 0) fail("there are no edges");
  std::uint32_t largest = 0;  // A negative number becomes a huge one.
  for (const auto ends : {edges.sources, edges.targets}) {
    for (const std::int32_t node : ends) largest = std::max<std::uint32_t>(largest, node);
  }
  if (given > max_nodes) fail("there are {} nodes, and the limit is {}", given, max_nodes);
  if (const std::size_t limit = given > 0 ? given : max_nodes; largest >= limit) {
    fail("an edge names node {}, but the nodes are 0 to {}", static_cast<std::int32_t>(largest),
         limit - 1);
  }
  return given > 0 ? given : largest + 1;
}

/// The edges, sorted into a square of tiles by the blocks of their targets and of their sources.
class Links {
 public:
  Links(const Edges& edges, std::size_t nodes, unsigned threads)
      : blocks_(divide_up(nodes, block_nodes)),
        tiles_(blocks_ * blocks_),
        links_(edges.sources.size()),
        weights_(edges.weights.size()) {
    distribute(edges, threads);
    if (!weights_.empty()) return;
    parallel_for(blocks_, threads, [&](std::size_t target) {
      std::vector<std::uint32_t> seen;
      for (std::size_t source = 0; source < blocks_; ++source) {
        drop_repeats(tiles_[target * blocks_ + source], seen);
      }
    });
  }

  std::size_t blocks() const { return blocks_; }

  /// Calls `visit(source, target, weight)` for the edges between two blocks, with the nodes counted
  /// within their blocks.
  template <class Visit>
  void for_each(std::size_t source_block, std::size_t target_block, Visit visit) const {
    const Tile tile = tiles_[target_block * blocks_ + source_block];
    const Link* links = links_.data();
    if (weights_.empty()) {
      for (std::size_t at = tile.first; at < tile.end; ++at) {
        visit(links[at].source, links[at].target, 1.0);
      }
      return;
    }
    for (std::size_t at = tile.first; at < tile.end; ++at) {
      visit(links[at].source, links[at].target, weights_[at]);
    }
  }

 private:
  struct Link {
    std::uint16_t source;
    std::uint16_t target;
  };
  struct Tile {
    std::size_t first;
    std::size_t end;
  };

  /// A counting sort, in parts that keep the order of the edges.
  void distribute(const Edges& edges, unsigned threads) {
    const std::size_t count = links_.size();
    const std::size_t parts = 1 + count / std::max(edges_per_part, tiles_.size());
    std::vector<std::vector<std::size_t>> places(parts, std::vector<std::size_t>(tiles_.size()));
    const auto for_each_edge = [&](auto visit) {
      parallel_for(parts, threads, [&](std::size_t part) {
        const std::size_t end = count * (part + 1) / parts;
        for (std::size_t edge = count * part / parts; edge < end; ++edge) {
          const std::size_t row = edges.targets[edge] / block_nodes;
          visit(edge, places[part][row * blocks_ + edges.sources[edge] / block_nodes]);
        }
      });
    };
    for_each_edge([](std::size_t /*edge*/, std::size_t& size) { ++size; });
    for (std::size_t tile = 0, next = 0; tile < tiles_.size(); ++tile) {
      tiles_[tile].first = next;
      for (std::vector<std::size_t>& part : places) next += std::exchange(part[tile], next);
      tiles_[tile].end = next;
    }
    for_each_edge([&](std::size_t edge, std::size_t& place) {
      if (!weights_.empty()) weights_[place] = edges.weights[edge];
      links_[place++] = {static_cast<std::uint16_t>(edges.sources[edge] % block_nodes),
                         static_cast<std::uint16_t>(edges.targets[edge] % block_nodes)};
    });
  }

  /// `seen` becomes a hash table of the tile's links.
  void drop_repeats(Tile& tile, std::vector<std::uint32_t>& seen) {
    constexpr std::uint32_t vacant = ~0U;
    constexpr std::uint64_t golden = 0x9E3779B97F4A7C15;
    seen.assign(std::bit_ceil(4 * (tile.end - tile.first)), vacant);
    const std::size_t mask = seen.size() - 1;
    std::size_t kept = tile.first;
    for (std::size_t at = tile.first; at < tile.end; ++at) {
      const auto key = std::bit_cast<std::uint32_t>(links_[at]);
      std::size_t slot = (key * golden >> 32) & mask;
      while (seen[slot] != vacant && seen[slot] != key) slot = (slot + 1) & mask;
      if (std::exchange(seen[slot], key) == vacant) links_[kept++] = links_[at];
    }
    tile.end = kept;
  }

  std::size_t blocks_;
  std::vector<Tile> tiles_;
  Buffer<Link> links_;
  Buffer<double> weights_;
};

/// The power method.
class Walk {
 public:
  Walk(const Links& links, std::size_t nodes, const RankOptions& options)
      : links_(links),
        options_(options),
        shares_(nodes),
        teleport_(shares_.size()),
        sent_(shares_.size()),
        arrived_(shares_.size()) {
    over_blocks([&](std::size_t block) { return survey(block); });
    std::copy(options.teleport.begin(), options.teleport.end(), teleport_.begin());
    const double total = sum(teleport_);
    if (total == 0 || total == infinity) fail("the teleport weights sum to {}", total);
    for (double& weight : teleport_) weight /= total;
    ranks_ = teleport_;
  }

  /// Returns the sum of the changes of the ranks.
  double step() {
    const double followed = over_blocks([&](std::size_t block) { return send(block); });
    return over_blocks([&](std::size_t block) { return receive(block, 1 - followed); });
  }

  std::vector<double> take() { return std::move(ranks_); }

 private:
  template <class Work>
  double over_blocks(Work work) const {
    std::vector<double> results(links_.blocks());
    parallel_for(results.size(), options_.threads,
                 [&](std::size_t block) { results[block] = work(block); });
    return sum(results);
  }

  std::size_t size_of(std::size_t block) const {
    return std::min(block_nodes, shares_.size() - block * block_nodes);
  }

  double survey(std::size_t block) {
    double* shares = &shares_[block * block_nodes];
    double* present = &teleport_[block * block_nodes];
    for (std::size_t other = 0; other < links_.blocks(); ++other) {
      links_.for_each(block, other, [&](std::size_t source, std::size_t, double weight) {
        shares[source] += weight;
        present[source] = 1;
      });
      links_.for_each(other, block,
                      [&](std::size_t, std::size_t target, double) { present[target] = 1; });
    }
    for (double& share : std::span(shares, size_of(block))) {
      if (share > 0 && !std::isnormal(share))
        fail("the weights of a node's edges sum to {}", share);
      if (share > 0) share = options_.damping / share;
    }
    return 0;
  }

  /// Returns the rank that leaves along edges.
  double send(std::size_t block) {
    double total = 0;
    const std::size_t first = block * block_nodes;
    for (std::size_t node = first, end = first + size_of(block); node < end; ++node) {
      sent_[node] = ranks_[node] * shares_[node];
      total += shares_[node] > 0 ? ranks_[node] : 0;
    }
    return total * options_.damping;
  }

  double receive(std::size_t block, double jumping) {
    const std::size_t first = block * block_nodes;
    const std::size_t size = size_of(block);
    double* arrived = &arrived_[first];
    for (std::size_t node = 0; node < size; ++node) {
      arrived[node] = jumping * teleport_[first + node];
    }
    for (std::size_t other = 0; other < links_.blocks(); ++other) {
      const double* sent = &sent_[other * block_nodes];
      links_.for_each(other, block, [&](std::size_t source, std::size_t target, double weight) {
        arrived[target] += weight * sent[source];
      });
    }
    double change = 0;
    for (std::size_t node = 0; node < size; ++node) {
      change += std::abs(arrived[node] - std::exchange(ranks_[first + node], arrived[node]));
    }
    return change;
  }

  const Links& links_;
  const RankOptions& options_;
  std::vector<double> shares_;  ///< Of a node's rank, that an edge of weight 1 carries.
  std::vector<double> teleport_;
  std::vector<double> ranks_;
  Buffer<double> sent_;
  Buffer<double> arrived_;
};

}  // namespace

std::vector<double> pagerank(const Edges& edges, const RankOptions& options) {
  const double damping = options.damping;
  if (!is_weight(damping) || damping >= 1) {
    fail("the damping is {}; give a number from 0 to below 1", damping);
  }
  if (!is_weight(options.tolerance) || options.tolerance == 0) {
    fail("the tolerance is {}; give a number above 0", options.tolerance);
  }
  const std::size_t nodes = count_nodes(edges, options.teleport.size());
  check_weights(edges.weights, "edge");
  check_weights(options.teleport, "node");
  const Links links(edges, nodes, options.threads);
  Walk walk(links, nodes, options);
  // Each step shrinks the error by the damping at least, which also bounds it by the step's change.
  for (double error = 2; error > options.tolerance;) {
    error = damping * std::min(error, walk.step() / (1 - damping));
  }
  return walk.take();
}

}  // namespace onegin
