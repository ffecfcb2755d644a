#pragma once

#include <vector>

#include "io/model/json.hpp"
#include "io/source.hpp"
#include "onegin/profile.hpp"

namespace onegin::io {

Profile read_profile(const Json& root);
std::vector<Profile> read_hmmer(Source& source);

}  // namespace onegin::io
