#pragma once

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
  std::span<const std::uint8_t> codes;
  double leave = 0;  ///< The probability that a flank stops, rather than takes another residue.
  /// Null, or receives for each residue the log of the factor by which the domains that end there
  /// raise the weight of being in a flank.
  float* growth = nullptr;
};

struct ProfileSum {
  double log_weight = 0;  ///< Of the paths that have a domain and end in a flank.
  /// Where a domain that ends at the last residue most probably does.
  std::size_t last_node = 0;
};

/// The forward recursion in `Number`, which is float or double and must have the range for the
/// weights. Each lane takes a run of nodes, and deletions across lanes are added by a scan.
template <class Number>
class StripedProfile {
 public:
  explicit StripedProfile(const ProfileWeights& weights);

  ProfileSum sum(const ProfileSweep& sweep) const;

  /// `reach` is the weight of deleting from a lane's first node through this one, into a match.
  enum Field { entry, exit, match, insert, extend, open, pass, close, reach, fields };

  std::size_t lanes;
  std::size_t depth;     ///< Node `lane * depth + row` lies in that row and lane.
  Buffer<Number> odds;   ///< [code][row][lane]
  Buffer<Number> table;  ///< [row][field][lane]
  Buffer<Number> leaps;  ///< [n][lane]: of deleting through the 2^n lanes before.
};

template <>
ProfileSum StripedProfile<float>::sum(const ProfileSweep& sweep) const;
template <>
ProfileSum StripedProfile<double>::sum(const ProfileSweep& sweep) const;

/// Finds the best-scoring stretch without gaps, in 8-bit arithmetic.
class UngappedProfile {
 public:
  explicit UngappedProfile(const Matrix& odds);

  /// In bits. It stops rising at `ceiling`.
  double best(std::span<const std::uint8_t> codes) const;

  static constexpr double units_per_bit = 4;
  static constexpr double ceiling = 255 / units_per_bit;
  static constexpr std::size_t most_vectors = 5;  ///< Of diagonals, in one sweep.

  /// The nodes and then a barrier, repeated along each code's row so that diagonals wrap around.
  std::size_t period;
  std::size_t stride;
  std::vector<std::int8_t> scores;
};

}  // namespace onegin::kernels
