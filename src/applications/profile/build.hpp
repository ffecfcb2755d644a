#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "onegin/profile.hpp"

namespace onegin::profile {

/// The moves out of a match, an insert and a delete state lie between these columns.
inline constexpr std::array<std::size_t, 4> move_groups{
    ProfileParameters::match_match, ProfileParameters::insert_match,
    ProfileParameters::delete_match, ProfileParameters::moves};

struct Estimated {
  ProfileParameters parameters;  ///< Not calibrated.
  std::vector<double> weights;   ///< Of the rows; they average 1, but for those with no residue.
  std::vector<bool> columns;     ///< Whether each is a match column.
};

Estimated estimate(const MultipleAlignment& alignment, const ProfileOptions& options);

}  // namespace onegin::profile
