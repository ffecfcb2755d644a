#pragma once

#include "io/model/json.hpp"
#include "onegin/tagger.hpp"

namespace onegin::io {

Tagger read_tagger(const Json& root);

}  // namespace onegin::io
