#pragma once

#include <vector>

#include "applications/profile/scorer.hpp"

namespace onegin::profile {

struct Decoding {
  std::vector<ProfileDomain> domains;  ///< As yet without E-values.
  double bias = 0;                     ///< Of them all together.
};

/// Finds domains from the posterior probabilities of where they begin and end, which take one
/// sweep each way and no lattice.
class DomainFinder {
 public:
  DomainFinder(const ProfileParameters& profile, SearchMode mode);

  const ProfileWeights& weights() const { return weights_; }
  const Sweeper& sweeper() const { return sweeper_; }

  Decoding decode(Codes codes) const;

 private:
  double composition_log_odds(Codes codes, const ProfileDomain& domain) const;

  SearchMode mode_;
  ProfileWeights weights_;
  Sweeper sweeper_;
};

}  // namespace onegin::profile
