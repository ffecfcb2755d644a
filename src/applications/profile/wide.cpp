#include "applications/profile/wide.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/numbers.hpp"

namespace onegin::profile {
namespace {

/// A double times 2^(256 tier). Neighbours in a lattice are nearly always of one tier, so this is
/// several times as fast as adding logarithms.
struct Tiered {
  static constexpr double step = 0x1p256;
  static constexpr double log_step = 256 * std::numbers::ln2;
  static constexpr std::int64_t lowest = -(std::int64_t{1} << 60);

  double value = 0;
  std::int64_t tier = lowest;

  static Tiered from_log(double log) {
    if (log == -infinity) return {};
    const double tiers = std::round(log / log_step);
    return {std::exp(log - tiers * log_step), static_cast<std::int64_t>(tiers)};
  }
  double log() const { return std::log(value) + static_cast<double>(tier) * log_step; }

  /// With its value within 2^128 of 1, unless that is zero.
  Tiered settled() const {
    if (value == 0) return {};
    Tiered result = *this;
    for (; result.value < 0x1p-128; --result.tier) result.value *= step;
    for (; result.value > 0x1p128; ++result.tier) result.value /= step;
    return result;
  }
  Tiered operator*(double factor) const { return Tiered{value * factor, tier}.settled(); }
  Tiered operator*(Tiered other) const { return Tiered{value, tier + other.tier} * other.value; }
  Tiered operator+(Tiered other) const {
    if (tier == other.tier) return {value + other.value, tier};
    const Tiered high = tier > other.tier ? *this : other;
    const Tiered low = tier > other.tier ? other : *this;
    return {high.value + (high.tier == low.tier + 1 ? low.value / step : 0), high.tier};
  }
};

struct BestPath {
  double value = 0;

  static BestPath from_log(double log) { return {std::exp(log)}; }
  double log() const { return std::log(value); }
  BestPath operator*(double factor) const { return {value * factor}; }
  BestPath operator*(BestPath other) const { return {value * other.value}; }
  BestPath operator+(BestPath other) const { return {std::max(value, other.value)}; }
};

template <class Number>
class NodeByNode {
 public:
  explicit NodeByNode(const ProfileWeights& weights) : odds_(weights.odds), links_(weights.links) {
    for (const double entry : weights.log_entries) entries_.push_back(Number::from_log(entry));
    for (const double exit : weights.log_exits) exits_.push_back(Number::from_log(exit));
  }

  ProfileSum operator()(const ProfileSweep& sweep) const {
    std::vector<Cell> cells(links_.size());
    Number before = Number::from_log(0);
    Number after;
    for (std::size_t at = 0; at < sweep.codes.size(); ++at) {
      const std::size_t position = sweep.position(at);
      const Number ended =
          step(odds_.row(sweep.codes[position]), (before + after) * sweep.leave, cells) * 0.5;
      before = before * (1 - sweep.leave);
      after = after * (1 - sweep.leave);
      if (sweep.log_ratios != nullptr) {
        sweep.log_ratios[position] = static_cast<float>(ended.log() - (before + after).log());
      }
      after = after + ended;
    }
    std::vector<double> logs;
    for (const Cell& cell : cells) logs.push_back(cell.ended.log());
    return {after.log(), argmax(logs)};
  }

 private:
  struct Cell {
    Number leaving;  ///< For the next match state.
    Number inserted;
    Number ended;
  };

  Number step(std::span<const double> odds, Number begun, std::span<Cell> cells) const {
    Number arriving;
    Number deleted;
    Number ended;
    for (std::size_t node = 0; node < cells.size(); ++node) {
      const kernels::ProfileLink& link = links_[node];
      Cell& cell = cells[node];
      const Number matched = (arriving + begun * entries_[node]) * odds[node];
      arriving = cell.leaving;
      cell.leaving = matched * link.match + cell.inserted * link.insert + deleted * link.close;
      cell.inserted = matched + cell.inserted * link.extend;
      cell.ended = matched * exits_[node];
      deleted = matched * link.open + deleted * link.pass;
      ended = ended + cell.ended;
    }
    return ended;
  }

  Matrix odds_;
  std::vector<kernels::ProfileLink> links_;
  std::vector<Number> entries_;
  std::vector<Number> exits_;
};

template <class Number>
Sweeper node_sweeper(const ProfileWeights& weights) {
  return [both = std::array{NodeByNode<Number>(weights), NodeByNode<Number>(reversed(weights))}](
             auto sweeps) {
    std::vector<ProfileSum> sums;
    for (const ProfileSweep& sweep : sweeps) sums.push_back(both[sweep.backward ? 1 : 0](sweep));
    return sums;
  };
}

}  // namespace

Sweeper wide_sweeper(const ProfileWeights& weights) { return node_sweeper<Tiered>(weights); }

Sweeper best_path_sweeper(const ProfileWeights& weights) { return node_sweeper<BestPath>(weights); }

}  // namespace onegin::profile
