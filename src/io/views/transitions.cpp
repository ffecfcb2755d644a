#include <fmt/core.h>

#include <algorithm>

#include "emissions/slots.hpp"
#include "io/views/diagram.hpp"
#include "io/views/shapes.hpp"
#include "io/views/subject.hpp"
#include "models/silent.hpp"
#include "models/structures/registry.hpp"

namespace onegin::views {
namespace {

constexpr std::size_t most_mapped_states = 100;
constexpr std::size_t most_chains = 6;

Chart matrix_map(const Graph& graph) {
  constexpr std::array least = {0.5, 0.2, 0.05, 0.01, 0.001};
  constexpr std::array opacities = {1.0, 0.7, 0.45, 0.25, 0.1};
  Chart chart{graph.title, name_axis("to", graph.names), lane_axis("from", graph.names)};
  for (std::size_t level = 0; level < least.size(); ++level)
    chart.layers.push_back({Mark::area, ink, fmt::format("≥ {}", least[level]), opacities[level]});
  for (std::size_t from = 0; from < graph.names.size(); ++from) {
    for (std::size_t to = 0; to < graph.names.size(); ++to) {
      const auto* level = std::find_if(
          least.begin(), least.end(), [&](double bound) { return graph.moves(from, to) >= bound; });
      if (level == least.end()) continue;
      const auto x = static_cast<double>(to);
      const auto y = static_cast<double>(from);
      add_box(chart.layers[level - least.begin()], {x, x + 1}, {y, y + 1});
    }
  }
  return chart;
}

/// `weight(from, to)` is the probability of a move.
template <class Weight>
void add_graph(Figure& figure, Graph graph, Weight weight) {
  constexpr std::size_t most_arrows = 20;
  const std::size_t count = std::min(graph.names.size(), most_mapped_states);
  if (count < graph.names.size())
    figure.omissions.push_back(
        fmt::format("Only the first {} of {} states are drawn.", count, graph.names.size()));
  graph.names.resize(count);
  graph.moves = Matrix::unset(count, count);
  for (std::size_t cell = 0; cell < count * count; ++cell)
    graph.moves.values()[cell] = weight(cell / count, cell % count);
  std::size_t arrows = 0;
  for (std::size_t cell = 0; cell < count * count; ++cell)
    arrows += graph.matters(cell / count, cell % count) ? 1 : 0;
  const bool small = count <= palette.size() && arrows <= most_arrows;
  figure.charts.push_back(small ? diagram(graph) : matrix_map(graph));
  figure.caption =
      small ? "Arrows bear the probability of a move in one step; those under 1% of the moves out "
              "of a state are not drawn."
            : "The probability of a move in one step; arrows would be too many to follow.";
}

/// For a structure, or one of its chains, that has a table of transitions.
void add_table(Figure& figure, Graph graph, const Description& description) {
  const Parameter& table = *find_parameter(description, "transitions");
  const std::size_t count = table.shape[1];
  const Parameter* parents = find_parameter(description, "parents");
  if (table.shape[0] != count || (parents != nullptr && parents->values.size() > 1)) {
    figure.omissions = {
        "The next state depends on more than the last one, which a diagram cannot "
        "show. The table of parameters has the probabilities."};
    return;
  }
  graph.names = node_names({.states = graph.names}, count, count);
  add_graph(figure, std::move(graph),
            [&](auto from, auto to) { return table.values[from * count + to]; });
}

void add_chain_graphs(Figure& figure, std::span<const Description> chains) {
  for (std::size_t chain = 0; chain < std::min(chains.size(), most_chains); ++chain)
    add_table(figure, {fmt::format("chain {}", chain)}, chains[chain]);
  if (chains.size() > most_chains)
    figure.omissions.push_back(
        fmt::format("Only the first {} of {} chains are drawn.", most_chains, chains.size()));
}

}  // namespace

Figure transitions(const Hmm& model) {
  Figure figure{"Transitions"};
  Graph graph{"", full_schema(model).states, {}, model.states()};
  const StructurePtr& structure = model.structure();
  if (structure == nullptr) {
    graph.names = node_names(model.schema(), model.states(), model.transitions().nodes());
    add_graph(figure, graph, model.transitions());
    if (!model.plain()) figure.caption += " Grey states emit nothing, and take no time.";
  } else if (!model.chain_sizes().empty()) {
    add_chain_graphs(figure, structure->describe().parts);
  } else if (structure->covariates() > 0) {
    add_graph(figure, graph,
              transitions_at(*structure, values_of(structure->describe(), "centres")));
    figure.caption += " The covariates are at their centres.";
  } else {
    add_table(figure, graph, structure->describe());
    if (structure->describe().family == "durations")
      figure.caption += " A step here is a whole stay.";
  }
  return figure;
}

}  // namespace onegin::views
