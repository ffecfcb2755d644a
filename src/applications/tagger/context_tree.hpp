#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace onegin::tagging {

/// The distributions of an outcome in a context and in each start of it. Each is interpolated with
/// that of the shorter context, the more so the more different outcomes it has had for its count
/// (Witten and Bell's rule).
class ContextTree {
 public:
  struct Observation {
    std::array<std::int32_t, 3> context{};
    std::int32_t outcome = 0;
    std::uint32_t count = 0;
  };

  using Node = std::uint32_t;
  /// A context that never occurred, and so leaves all to the shorter one.
  static constexpr Node unseen = 0;
  static constexpr Node root = 1;

  /// There must be observations. Their outcomes are below `outcomes`, and their counts above 0.
  ContextTree(std::vector<Observation> observations, std::size_t outcomes);

  Node longer(Node node, std::int32_t symbol) const { return find(nodes_[node].children, symbol); }

  /// Of the outcome in this context, given its probability in the one that is a symbol shorter.
  double probability(Node node, std::int32_t outcome, double shorter) const {
    const Context& context = nodes_[node];
    return find(context.counts, outcome) * context.share + context.rest * shorter;
  }

 private:
  /// A hash table among the slots. Each context has its own, which keeps what is read together in
  /// the cache. Low keys are the frequent ones and rarely collide, so they are their own hashes.
  struct Table {
    std::uint32_t first = 0;
    std::uint32_t mask = 0;
  };
  struct Slot {
    std::int32_t key = -1;
    std::uint32_t value = 0;
    std::uint32_t next = 0;  ///< Of the slots with this hash; 0 if there is none.
  };
  struct Context {
    Table counts;
    Table children;
    double share = 0;  ///< Of each occurrence.
    double rest = 1;   ///< For the shorter context.
  };

  /// 0 if the key is absent. Whether it is cannot be predicted, and so takes no branch.
  std::uint32_t find(Table table, std::int32_t key) const {
    const Slot* slot = &slots_[table.first + (key & table.mask)];
    while (slot->next != 0 && slot->key != key) slot = &slots_[slot->next];
    return slot->value * static_cast<std::uint32_t>(slot->key == key);
  }

  Node grow(std::span<const Observation> observations, std::size_t depth,
            std::vector<std::uint32_t>& tally);
  Table store(std::span<const Slot> entries);

  std::vector<Context> nodes_ = std::vector<Context>(1);
  std::vector<Slot> slots_ = std::vector<Slot>(1);
};

}  // namespace onegin::tagging
