#pragma once

#include <cstddef>
#include <vector>

#include "training/checks/columns.hpp"
#include "training/monitor.hpp"

namespace onegin::training {

/// The models that a search for the structure in `options` climbs from, the most promising first.
/// They are plain models, which are cheap to search for, lifted to that structure.
std::vector<Hmm> lifted_starts(const Sequences& data, const FitOptions& options, std::size_t states,
                               std::span<const ColumnProfile> columns, Monitor& monitor);

}  // namespace onegin::training
