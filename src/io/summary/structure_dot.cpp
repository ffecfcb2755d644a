#include "io/summary/structure_dot.hpp"

#include "emissions/composite/combinations.hpp"
#include "io/summary/dot.hpp"
#include "io/summary/structure_grid.hpp"
#include "models/silent.hpp"
#include "models/structures/registry.hpp"

namespace onegin::io {
namespace {

/// A node for each row of the table, which is a state or a history of them.
std::string history_graph(const Parameter& table, std::span<const std::string> names) {
  const std::size_t states = names.size();
  const std::vector sizes(order_of(table), states);
  std::string graph;
  for (std::size_t from = 0; from < table.shape[0]; ++from) {
    std::string label;
    for (const std::size_t state : split_combination(sizes, from)) label += ' ' + names[state];
    graph += dot_node(from, label.substr(1));
    for (std::size_t entry = from * states; entry < (from + 1) * states; ++entry) {
      if (table.values[entry] > 0)
        graph += dot_edge(from, entry % table.shape[0], table.values[entry]);
    }
  }
  return graph;
}

/// A move is drawn once for each combination of the other parents' states, which its label gives.
std::string chain_cluster(const Hmm& model, std::size_t chain, std::size_t first) {
  const std::vector<std::size_t> sizes = model.chain_sizes();
  const Description& own = model.structure()->describe().parts[chain];
  std::vector<std::size_t> parents{chain};
  if (const Parameter* given = find_parameter(own, "parents")) {
    parents.assign(given->values.begin(), given->values.end());
  }
  std::vector<std::size_t> parent_sizes;
  for (const std::size_t parent : parents) parent_sizes.push_back(sizes[parent]);
  std::string graph = fmt::format("  subgraph cluster{0} {{\n  label=\"chain {0}\";\n", chain);
  const std::vector<double>& table = values_of(own, "transitions");
  for (std::size_t from = 0; from < sizes[chain]; ++from) {
    graph += dot_node(first + from, std::to_string(from));
    for (std::size_t entry = 0; entry < table.size(); ++entry) {
      const std::vector<std::size_t> given = split_combination(parent_sizes, entry / sizes[chain]);
      bool drawn = table[entry] > 0;
      std::string condition;
      for (std::size_t index = 0; index < parents.size(); ++index) {
        if (parents[index] == chain) {
          drawn = drawn && given[index] == from;
        } else {
          condition += fmt::format("\\nchain {} in {}", parents[index], given[index]);
        }
      }
      if (drawn)
        graph += dot_edge(first + from, first + entry % sizes[chain], table[entry], condition);
    }
  }
  return graph + "  }\n";
}

}  // namespace

std::string structure_dot(const Hmm& model) {
  const Structure& structure = *model.structure();
  const Description& description = structure.describe();
  std::string graph = fmt::format("  label=\"With {}\";\n", structure_title(model));
  const std::vector<std::size_t> sizes = model.chain_sizes();
  for (std::size_t chain = 0, first = 0; chain < sizes.size(); first += sizes[chain++]) {
    graph += chain_cluster(model, chain, first);
  }
  if (!sizes.empty()) return graph;
  const Parameter table =
      structure.covariates() == 0
          ? *find_parameter(description, "transitions")
          : to_parameter("", transitions_at(structure, values_of(description, "centres")));
  return graph + history_graph(table, node_names(model.schema(), model.states(), model.states()));
}

}  // namespace onegin::io
