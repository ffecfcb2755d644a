#pragma once

#include <cstddef>
#include <functional>

#include "applications/profile/alphabet.hpp"
#include "kernels/profile.hpp"
#include "kernels/ungapped.hpp"

// The model of a search, which in local mode is that of HMMER3 (Eddy 2008): domains of the profile
// between flanks of background residues, whose mean length follows that of the sequence.

namespace onegin::profile {

using kernels::ProfileSum;
using kernels::ProfileSweep;
using kernels::ProfileWeights;

ProfileWeights search_weights(const ProfileParameters& profile, SearchMode mode);
/// For sweeps backward.
ProfileWeights reversed(const ProfileWeights& weights);

/// The forward recursion in the narrowest numbers that are exact for these weights.
using Sweeper = std::function<std::vector<ProfileSum>(std::span<const ProfileSweep>)>;
Sweeper make_sweeper(const ProfileWeights& weights);

/// The flanks and the null model of sequences of one length.
class Flanks {
 public:
  explicit Flanks(std::size_t length) : length_(static_cast<double>(length)) {}

  double leave() const { return 3 / (length_ + 3); }
  /// From the sum over a stretch of `swept` residues, outside which there is only flank.
  double bits(double log_weight, std::size_t swept) const;

 private:
  double length_;
};

/// None of the sequences may be empty.
std::vector<double> forward_bits(const Sweeper& sweeper, std::span<const Codes> sequences);
/// The score of the best stretch without gaps, under a model that allows nothing else.
double ungapped_bits(const kernels::UngappedProfile& profile, Codes codes);

}  // namespace onegin::profile
