#pragma once

#include <cstddef>

#include "onegin/views.hpp"

namespace onegin::views {

/// The first steps of the data, for a check that would cost too much on them all. They are no more
/// than `most`, nor than a large model can hold in memory, and end with a sequence if they can. The
/// figure says so if there are later ones.
Sequences beginning(const Subject& subject, std::size_t most, Figure& figure);

}  // namespace onegin::views
