#pragma once

#include <span>
#include <string>

#include "io/summary/grid.hpp"
#include "onegin/hmm.hpp"
#include "onegin/record.hpp"

// The parts of a summary that a model's structure decides. `schema` is its full one.

namespace onegin::io {

/// The length of the histories that the rows of a table stand for.
std::size_t order_of(const Parameter& transitions);

/// Such as "a hidden chain of order 2".
std::string structure_title(const Hmm& model);

/// For a single chain: rows with a cell for each state.
void add_structure_by_state(Grid& grid, const Structure& structure, const NamedBounds& intervals);
/// For a single chain: tables with a row for each origin.
void add_structure_moves(Grid& grid, const Structure& structure, const Schema& schema,
                         const NamedBounds& intervals);

/// For several chains: everything.
void add_chains(Grid& grid, const Hmm& model, const Schema& schema, const NamedBounds& intervals);

}  // namespace onegin::io
