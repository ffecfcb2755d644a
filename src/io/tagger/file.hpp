#pragma once

#include "io/json.hpp"
#include "onegin/tagger.hpp"

namespace onegin::io {

Tagger read_tagger(const Json& root);

}  // namespace onegin::io
