#pragma once

#include "onegin/classifier_io.hpp"

namespace onegin::io {

/// The column of classes, or null. Only data for an existing classifier may lack one that is named.
TableColumn* find_classes(Table& table, const ExampleChoices& choices);

}  // namespace onegin::io
