#pragma once

#include <initializer_list>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "emissions/slots.hpp"
#include "onegin/hmm.hpp"

// What the structures share.

namespace onegin {

/// How a structure is found by name. Each one's file defines it, and registry.cpp lists them.
struct StructureFamily {
  std::string_view name;
  /// An axis H runs over histories of states. With no slots, `make` checks the description itself.
  std::initializer_list<Slot> slots;
  StructurePtr (*make)(Description description);
};

template <class Built>
StructurePtr construct_structure(Description description) {
  return std::make_shared<const Built>(std::move(description));
}

Parameter to_parameter(std::string_view name, std::span<const double> values);

/// The values of a parameter that the description has.
const std::vector<double>& values_of(const Description& description, std::string_view name);
std::vector<double>& values_of(Description& description, std::string_view name);

/// Refuses a model whose expansion would have more nodes than the recursions can hold.
void require_room(double nodes, std::string_view model);

/// The M-step of every distribution in `description`, from `counts` of the same shape.
void estimate_from_counts(const Description& counts, const Estimation& estimation,
                          Description& description);

/// The M-step of the model's emissions, whose statistics come first among those of its expansion.
EmissionsPtr reestimate_emissions(const Hmm& model, const Statistics& statistics,
                                  const Estimation& estimation);

/// The expected uses of one of the moves of an expansion.
inline double uses(const Expansion& expansion, const Statistics& statistics, std::size_t from,
                   std::size_t to) {
  return statistics.transitions[expansion.transitions.entry(from, to)];
}

/// The log density, up to a constant, of the distributions under their Dirichlet priors.
double log_structure_prior(const Description& description, const Estimation& estimation);

/// The structure whose state k is state `order[k]` of this one, which is a single chain.
StructurePtr reordered(const Structure& structure, std::span<const std::size_t> order);

}  // namespace onegin
