#pragma once

#include "io/model/json.hpp"
#include "onegin/classifier.hpp"

namespace onegin::io {

Classifier read_classifier(const Json& root);

}  // namespace onegin::io
