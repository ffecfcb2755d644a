#pragma once

#include <cstddef>
#include <vector>

#include "onegin/profile.hpp"

namespace onegin::profile {

/// From seeded random sequences, so that it repeats.
ProfileCalibration calibrate(const ProfileParameters& profile);

/// The score that this part of random sequences reach without gaps.
double ungapped_threshold(const ProfileCalibration& calibration, double part);

/// How often random sequences reach a score. Local scores have one tail at all lengths. Global ones
/// do not, so theirs are simulated here, at several.
class Significance {
 public:
  Significance(const Profile& profile, SearchMode mode, unsigned threads);

  double log_probability(double bits, std::size_t length) const;

 private:
  struct Tail {
    double length = 0;
    double origin = 0;  ///< The score at which it would reach 1.
    double scale = 0;   ///< The bits over which it falls by a factor of e.
  };

  Tail tail_at(double length) const;

  SearchMode mode_;
  std::vector<Tail> tails_;
};

}  // namespace onegin::profile
