#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "onegin/matrix.hpp"

// Sweeps of one sequence along a profile, whose nodes lie across the lanes.

namespace onegin::kernels {

/// The weights of the ways from one node to the next.
struct ProfileLink {
  double match = 0;   ///< Match to match.
  double insert = 0;  ///< Match to match with one residue between, which scores as background.
  double extend = 0;  ///< Each further residue between.
  double open = 0;    ///< Match to delete.
  double pass = 0;    ///< Delete to delete.
  double close = 0;   ///< Delete to match.
};

/// A profile as a search sees it. Each domain begins and ends in a match state, and its weight is
/// multiplied by that state's entry or exit. Read backwards, it is of the same form.
struct ProfileWeights {
  Matrix odds;                     ///< [code][node], against the background.
  std::vector<ProfileLink> links;  ///< The last node's is all zeros.
  std::vector<double> log_entries;
  std::vector<double> log_exits;
};

struct ProfileSweep {
  std::span<const std::uint8_t> codes;  ///< Not empty.
  double leave = 0;  ///< The probability that a flank stops, rather than takes another residue.
  bool backward = false;
  /// Null, or receives for each residue the log of the weight of the domains that the sweep
  /// finishes there, over that of the flanks that take the residue.
  float* log_ratios = nullptr;

  /// Of the residue that this step takes.
  std::size_t position(std::size_t step) const { return backward ? codes.size() - 1 - step : step; }
};

struct ProfileSum {
  double log_weight = 0;  ///< Of the paths that have a domain and end in a flank.
  /// Where a domain most probably finishes if it does at the last step, counted as the sweep goes.
  std::size_t last_node = 0;
};

/// Weights in a `Number` that has the range for them. Each lane takes a run of nodes, and deletions
/// from one lane into others are added by a scan.
template <class Number>
struct StripedProfile {
  explicit StripedProfile(const ProfileWeights& weights);

  /// `reach` is the weight of deleting from a lane's first node through this one, into a match.
  enum Field { entry, exit, match, insert, extend, open, pass, close, reach, fields };

  std::size_t lanes;
  std::size_t depth;     ///< Node `lane * depth + row` lies in that row and lane.
  Buffer<Number> odds;   ///< [code][row][lane]
  Buffer<Number> table;  ///< [row][field][lane]
  Buffer<Number> leaps;  ///< [n][lane]: of deleting through the 2^n lanes before.
};

/// For sweeps forward and backward.
template <class Number>
using StripedPair = std::array<StripedProfile<Number>, 2>;

/// The forward recursion, with a sum for each sweep.
std::vector<ProfileSum> sum_paths(const StripedPair<float>& profile,
                                  std::span<const ProfileSweep> sweeps);
std::vector<ProfileSum> sum_paths(const StripedPair<double>& profile,
                                  std::span<const ProfileSweep> sweeps);

}  // namespace onegin::kernels
