#include "models/structures/chains.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "emissions/composite/combinations.hpp"
#include "models/structures/registry.hpp"
#include "onegin/families.hpp"

namespace onegin {
namespace {

Description conform_chains(const Description& description) {
  if (description.parts.empty() || !description.parameters.empty()) {
    fail("hidden chains have a part for each chain, and no parameters of their own");
  }
  Description checked{description.family};
  for (const Description& part : description.parts) {
    if (part.family != "chain") fail(R"(a part of chains is a "chain", not "{}")", part.family);
    checked.parts.push_back(conform(part,
                                    {{"start", Domain::distribution, "K"},
                                     {"transitions", Domain::distribution, "HK"},
                                     {"parents", Domain::constant, "P", true}},
                                    "structures"));
  }
  return checked;
}

/// The number of the combination that some of the chains are in, the first varying slowest.
std::size_t combine(std::span<const std::size_t> chains, std::span<const std::size_t> sizes,
                    std::span<const std::size_t> states) {
  std::size_t number = 0;
  for (const std::size_t chain : chains) number = number * sizes[chain] + states[chain];
  return number;
}

}  // namespace

Chains::Chains(const Description& description) : Structure(conform_chains(description)) {
  const std::vector<Description>& parts = describe().parts;
  for (const Description& part : parts) sizes_.push_back(part.parameters[0].shape[0]);
  states_ = count_combinations(sizes_);
  for (std::size_t chain = 0; chain < parts.size(); ++chain) {
    const Parameter* given = find_parameter(parts[chain], "parents");
    parents_.push_back(given ? std::vector<std::size_t>(given->values.begin(), given->values.end())
                             : std::vector{chain});
    std::size_t rows = 1;
    for (const std::size_t parent : parents_.back()) {
      if (parent >= parts.size() ||
          std::count(parents_.back().begin(), parents_.back().end(), parent) > 1) {
        fail("the parents of chain {} must be different chains from 0 to {}, but one is {}", chain,
             parts.size() - 1, parent);
      }
      rows *= sizes_[parent];
    }
    if (rows != parts[chain].parameters[1].shape[0]) {
      fail("the transitions of chain {} have {} rows, but its parents have {} combinations", chain,
           parts[chain].parameters[1].shape[0], rows);
    }
  }
}

const std::vector<double>& Chains::start(std::size_t chain) const {
  return describe().parts[chain].parameters[0].values;
}

const std::vector<double>& Chains::transitions(std::size_t chain) const {
  return describe().parts[chain].parameters[1].values;
}

bool Chains::factorial() const {
  for (std::size_t chain = 0; chain < parents_.size(); ++chain) {
    if (parents_[chain] != std::vector{chain}) return false;
  }
  return true;
}

std::vector<std::size_t> Chains::remembered(std::size_t layer) const {
  std::vector<std::size_t> chains;
  for (std::size_t chain = 0; chain < sizes_.size(); ++chain) {
    const auto needs = [&](const std::vector<std::size_t>& parents) {
      return std::find(parents.begin(), parents.end(), chain) != parents.end();
    };
    const auto later = std::span(parents_).subspan(layer);
    if (layer == 0 || std::any_of(later.begin(), later.end(), needs)) chains.push_back(chain);
  }
  return chains;
}

double Chains::layer_size(std::size_t layer) const {
  double size = 1;
  for (std::size_t chain = 0; chain < layer; ++chain) size *= static_cast<double>(sizes_[chain]);
  for (const std::size_t chain : remembered(layer)) size *= static_cast<double>(sizes_[chain]);
  return size;
}

double Chains::nodes() const {
  double total = 0;
  for (std::size_t layer = 0; layer < sizes_.size(); ++layer) total += layer_size(layer);
  return total;
}

/// The first layer and the one after the last are both the emitting states.
template <class Visit>
void Chains::for_each_entry(Visit visit) const {
  std::vector<std::size_t> old(sizes_.size());
  for (std::size_t chain = 0, first = 0, settled = 1; chain < sizes_.size(); ++chain) {
    const std::vector<std::size_t> here = remembered(chain);
    const std::vector<std::size_t> kept = remembered(chain + 1);
    const auto size = static_cast<std::size_t>(layer_size(chain));
    const std::size_t next_first = chain + 1 < sizes_.size() ? first + size : 0;
    settled *= sizes_[chain];
    const std::size_t kept_size = static_cast<std::size_t>(layer_size(chain + 1)) / settled;
    for (std::size_t node = 0; node < size; ++node) {
      std::size_t fresh = node;
      for (auto last = here.rbegin(); last != here.rend(); fresh /= sizes_[*last++]) {
        old[*last] = fresh % sizes_[*last];
      }
      const std::size_t row = combine(parents_[chain], sizes_, old);
      const std::size_t memory = combine(kept, sizes_, old);
      for (std::size_t state = 0; state < sizes_[chain]; ++state) {
        visit(first + node, next_first + (fresh * sizes_[chain] + state) * kept_size + memory,
              chain, row * sizes_[chain] + state);
      }
    }
    first = next_first;
  }
}

Expansion Chains::expand(const EmissionsPtr& emissions) const {
  require_room(nodes(), fmt::format("a model of {} hidden chains", sizes_.size()));
  std::vector<Transition> entries;
  for_each_entry([&](std::size_t from, std::size_t to, std::size_t chain, std::size_t element) {
    entries.push_back({from, to, transitions(chain)[element]});
  });
  std::vector<double> joint(states_, 1);
  for (std::size_t chain = 0; chain < sizes_.size(); ++chain) {
    const std::vector<std::size_t> own = states_of_chain(sizes_, chain);
    for (std::size_t state = 0; state < states_; ++state) joint[state] *= start(chain)[own[state]];
  }
  const std::size_t silent = static_cast<std::size_t>(nodes()) - states_;
  return {std::move(joint), Transitions::sparse(states_, std::move(entries), silent), emissions};
}

Description Chains::counts(const Expansion& /*expansion*/, const Statistics& statistics) const {
  Description result = describe();
  for (std::size_t chain = 0; chain < sizes_.size(); ++chain) {
    std::vector<Parameter>& tables = result.parts[chain].parameters;
    tables[0].values.assign(tables[0].values.size(), 0);
    tables[1].values.assign(tables[1].values.size(), 0);
    const std::vector<std::size_t> own = states_of_chain(sizes_, chain);
    for (std::size_t state = 0; state < states_; ++state) {
      tables[0].values[own[state]] += statistics.start[state];
    }
  }
  const double* used = statistics.transitions.data();  // They are visited in their order.
  for_each_entry([&](std::size_t, std::size_t, std::size_t chain, std::size_t element) {
    result.parts[chain].parameters[1].values[element] += *used++;
  });
  return result;
}

extern const StructureFamily chains_family{"chains", {}, construct_structure<Chains>};

StructurePtr hidden_chains(const std::vector<HiddenChain>& chains) {
  Description description{"chains"};
  for (const HiddenChain& chain : chains) {
    Description part{
        "chain",
        {to_parameter("start", chain.start), to_parameter("transitions", chain.transitions)}};
    const std::vector<double> parents(chain.parents.begin(), chain.parents.end());
    if (!parents.empty()) part.parameters.push_back(to_parameter("parents", parents));
    description.parts.push_back(std::move(part));
  }
  return make_structure(description);
}

EmissionsPtr separate_emissions(const std::vector<EmissionsPtr>& of_each_chain) {
  std::vector<std::size_t> sizes;
  for (const EmissionsPtr& emissions : of_each_chain) {
    if (emissions == nullptr) fail("chain {} has no emissions", sizes.size());
    sizes.push_back(emissions->states());
  }
  require_room(static_cast<double>(count_combinations(sizes)),
               fmt::format("a model of {} hidden chains", sizes.size()));
  std::vector<EmissionsPtr> parts;
  for (const EmissionsPtr& emissions : of_each_chain) {
    parts.push_back(tied(states_of_chain(sizes, parts.size()), emissions));
  }
  return product(std::move(parts));
}

}  // namespace onegin
