#pragma once

#include "io/json.hpp"
#include "onegin/classifier.hpp"

namespace onegin::io {

Classifier read_classifier(const Json& root);

}  // namespace onegin::io
