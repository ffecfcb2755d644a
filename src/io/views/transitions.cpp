#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "emissions/slots.hpp"
#include "io/summary/structure_grid.hpp"
#include "io/views/diagram.hpp"
#include "io/views/shapes.hpp"
#include "io/views/subject.hpp"
#include "models/silent.hpp"
#include "models/structures/registry.hpp"

namespace onegin::views {
namespace {

constexpr std::size_t most_mapped_states = 100;
constexpr std::size_t most_chains = 6;

using Weight = std::function<double(std::size_t from, std::size_t to)>;

void add_map(Figure& figure, std::string title, std::vector<std::string> origins,
             std::vector<std::string> names, const Weight& weight) {
  constexpr std::array least = {0.9, 0.5, 0.2, 0.05, 0.01, 0.001};
  constexpr std::array opacities = {0.8, 0.6, 0.44, 0.3, 0.17, 0.07};
  if (origins.size() > most_mapped_states) {
    figure.omissions.push_back(
        fmt::format("Only the first {} of {} rows and as many columns are drawn.",
                    most_mapped_states, origins.size()));
    origins.resize(most_mapped_states);
    names.resize(std::min(names.size(), most_mapped_states));
  }
  Chart chart{std::move(title), name_axis("to", names), lane_axis("from", origins)};
  for (std::size_t level = 0; level < least.size(); ++level)
    chart.layers.push_back({Mark::area, ink, fmt::format("≥ {}", least[level]), opacities[level]});
  for (std::size_t from = 0; from < origins.size(); ++from) {
    for (std::size_t to = 0; to < names.size(); ++to) {
      const auto* level =
          std::lower_bound(least.begin(), least.end(), weight(from, to), std::greater());
      if (level == least.end()) continue;
      const auto x = static_cast<double>(to);
      const auto y = static_cast<double>(from);
      add_box(chart.layers[level - least.begin()], {x, x + 1}, {y, y + 1});
      if (names.size() <= palette.size() && origins.size() <= 2 * palette.size())
        chart.layers.push_back(
            {Mark::text, ink, probability_text(weight(from, to)), 1, {x + 0.5}, {y + 0.5}});
    }
  }
  figure.charts.push_back(std::move(chart));
  figure.caption = "The probability of each move in one step.";
}

/// A diagram, unless its arrows would be too many to follow.
void add_graph(Figure& figure, Graph graph, const Weight& weight) {
  constexpr std::size_t most_arrows = 16;
  const std::size_t count = graph.names.size();
  if (count > palette.size()) return add_map(figure, graph.title, graph.names, graph.names, weight);
  graph.moves = Matrix::unset(count, count);
  for (std::size_t cell = 0; cell < count * count; ++cell)
    graph.moves.values()[cell] = weight(cell / count, cell % count);
  std::size_t arrows = 0;
  for (std::size_t cell = 0; cell < count * count; ++cell)
    arrows += graph.matters(cell / count, cell % count) ? 1 : 0;
  if (arrows > most_arrows) return add_map(figure, graph.title, graph.names, graph.names, weight);
  figure.charts.push_back(diagram(graph));
  figure.caption =
      "Arrows bear the probability of a move in one step; those under 1% of the moves out of a "
      "state are not drawn.";
}

Weight entries_of(const Parameter& table) {
  return [&table](std::size_t from, std::size_t to) {
    return table.values[from * table.shape[1] + to];
  };
}

/// For a single chain whose structure has a table of transitions.
void add_table(Figure& figure, const Graph& graph, const Description& description) {
  const Parameter& table = *find_parameter(description, "transitions");
  const std::vector sizes(io::order_of(table), graph.names.size());
  if (sizes.size() == 1) return add_graph(figure, graph, entries_of(table));
  add_map(figure, "", combination_names(sizes, graph.names), graph.names, entries_of(table));
  figure.caption += " A row is a history of states, the earliest first.";
}

void add_chain_graphs(Figure& figure, const Hmm& model) {
  const std::vector<std::size_t> sizes = model.chain_sizes();
  for (std::size_t chain = 0; chain < std::min(sizes.size(), most_chains); ++chain) {
    const Description& own = model.structure()->describe().parts[chain];
    const Weight weight = entries_of(*find_parameter(own, "transitions"));
    Graph graph{fmt::format("chain {}", chain), node_names({}, sizes[chain], sizes[chain])};
    const Parameter* parents = find_parameter(own, "parents");
    if (parents == nullptr || parents->values == std::vector{static_cast<double>(chain)}) {
      add_graph(figure, graph, weight);
      continue;
    }
    std::vector<std::size_t> parent_sizes;
    for (const double parent : parents->values) {
      graph.title += fmt::format("{}{}", parent_sizes.empty() ? ", from chains " : ",", parent);
      parent_sizes.push_back(sizes[static_cast<std::size_t>(parent)]);
    }
    add_map(figure, graph.title, combination_names(parent_sizes), graph.names, weight);
  }
  if (sizes.size() > most_chains)
    figure.omissions.push_back(
        fmt::format("Only the first {} of {} chains are drawn.", most_chains, sizes.size()));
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
    add_chain_graphs(figure, model);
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
