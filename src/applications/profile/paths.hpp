#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "applications/profile/alphabet.hpp"
#include "onegin/hmm.hpp"

// Profiles as models of the engine, which aligns and trains them. Of M nodes, match state k is
// state k - 1 and insert state k is state M + k.

namespace onegin::profile {

/// With a `ragged` above zero, that is the probability of entering at each later match state, and
/// of leaving at each earlier one.
Hmm to_hmm(const ProfileParameters& profile, double ragged = 0);

/// Unaligned sequences as the engine takes them. An ambiguous letter is a missing value.
class Unaligned {
 public:
  /// Keeps a reference to `sequences`.
  Unaligned(std::span<const NamedSequence> sequences, Molecule molecule);

  std::span<const std::size_t> lengths() const { return lengths_; }
  Sequences data() const { return {values_, lengths_}; }

  /// The profile with flanks that suit these sequences, and with room for fragments.
  Hmm aligner(ProfileParameters profile) const;

  enum class Flanking { keep, drop };
  /// By the best paths through an aligner.
  MultipleAlignment align(const Hmm& model, Flanking flanking, Execution execution) const;

 private:
  std::span<const NamedSequence> sequences_;
  std::vector<float> values_;
  std::vector<std::size_t> lengths_;
};

}  // namespace onegin::profile
