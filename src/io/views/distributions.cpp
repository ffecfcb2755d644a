#include <fmt/core.h>

#include <algorithm>

#include "io/text.hpp"
#include "io/views/histogram.hpp"
#include "io/views/shapes.hpp"
#include "io/views/subject.hpp"

namespace onegin::views {
namespace {

constexpr std::size_t most_symbols = 30;

std::vector<double> all_values(const Subject& subject, const Variable& variable) {
  std::vector<double> values(subject.data.rows());
  for (std::size_t step = 0; step < values.size(); ++step) values[step] = variable(step);
  return values;
}

/// Why the states have no distribution that can be drawn, or nothing if they have.
std::string lack_of_distribution(const Subject& subject, const Variable& variable) {
  if (subject.model.lags() > 0 || subject.model.emissions()->regressors() > 0) {
    return "What a state emits depends on the lags or regressors of each row, so only the data are "
           "drawn, each row weighted by the probability of the state.";
  }
  try {
    subject.model.emissions()->cdf(0, variable.column, 0);
    return "";
  } catch (const Error& error) {
    return fmt::format("Only the data are drawn, because {}.", error.what());
  }
}

/// The sum of each state's posteriors over the steps in each of `count` cells.
template <class Cell>
Matrix weights_by_cell(const Subject& subject, std::size_t count, Cell cell_of) {
  Matrix weights = Matrix::filled(subject.model.states(), count, 0);
  for (std::size_t step = 0; step < subject.data.rows(); ++step) {
    const std::size_t cell = cell_of(step);
    for (std::size_t state = 0; state < weights.rows() && cell < count; ++state)
      weights(state, cell) += subject.posteriors(step, state);
  }
  return weights;
}

/// Each state's part of the rows in which the variable is not missing.
std::vector<double> shares_in(const Subject& subject, const Variable& variable) {
  const Matrix weights =
      weights_by_cell(subject, 1, [&](auto step) { return std::isnan(variable(step)); });
  std::vector<double> shares(weights.values().begin(), weights.values().end());
  const double total = sum(shares);
  for (double& share : shares) share /= total > 0 ? total : 1;
  return shares;
}

/// The mean density of each state between each two edges, times its share.
Matrix model_densities(const Subject& subject, const Variable& variable,
                       std::span<const double> edges) {
  const std::vector<double> shares = shares_in(subject, variable);
  Matrix densities = Matrix::unset(shares.size(), edges.size() - 1);
  for (std::size_t state = 0; state < shares.size(); ++state) {
    const auto below = [&](std::size_t edge) {
      return subject.model.emissions()->cdf(state, variable.column, edges[edge]);
    };
    for (std::size_t cell = 0; cell < densities.columns(); ++cell) {
      densities(state, cell) =
          shares[state] * (below(cell + 1) - below(cell)) / (edges[cell + 1] - edges[cell]);
    }
  }
  return densities;
}

/// Divides the bars of the histogram among the states.
Matrix data_densities(const Subject& subject, const Variable& variable,
                      const Histogram& histogram) {
  const std::vector<double>& edges = histogram.edges;
  Matrix densities = weights_by_cell(subject, edges.size() - 1, [&](std::size_t step) {
    return static_cast<std::size_t>(std::upper_bound(edges.begin(), edges.end(), variable(step)) -
                                    edges.begin()) -
           1;
  });
  const double scale = sum(histogram.densities) / sum(densities.values());
  for (double& density : densities.values()) density *= scale;
  return densities;
}

/// Finer than the bars, but no finer than a count.
std::vector<double> curve_edges(const Variable& variable, const Histogram& histogram) {
  constexpr int most_cells = 160;
  const Range range = histogram.range();
  if (variable.kind != Variable::Kind::count) return range.divided(most_cells);
  return range.width() > most_cells ? histogram.edges
                                    : range.divided(static_cast<int>(range.width()));
}

Layer through_middles(Layer layer, std::span<const double> edges, std::span<const double> heights) {
  for (std::size_t cell = 0; cell < heights.size(); ++cell)
    layer.add(std::midpoint(edges[cell], edges[cell + 1]), heights[cell]);
  return layer;
}

void add_densities(Figure& figure, const Subject& subject, const Variable& variable,
                   bool modelled) {
  const Histogram histogram(all_values(subject, variable), variable.kind == Variable::Kind::angle);
  const std::vector<double> edges = modelled ? curve_edges(variable, histogram) : histogram.edges;
  const Matrix densities = modelled ? model_densities(subject, variable, edges)
                                    : data_densities(subject, variable, histogram);
  std::vector<double> total(densities.columns());
  for (std::size_t cell = 0; cell < densities.values().size(); ++cell)
    total[cell % total.size()] += densities.values()[cell];
  // A density may have a pole, which must not flatten the rest.
  const double bars = range_of(histogram.densities).high;
  const double top = bars > 0 ? std::clamp(range_of(total).high, bars, 1.4 * bars) : 1;
  const bool count = variable.kind == Variable::Kind::count;
  Chart chart{"",
              (count ? count_axis : number_axis)(variable.name, histogram.range()),
              number_axis(count ? "probability" : "density", {0, 1.05 * top}),
              {histogram.bars()}};
  if (modelled)
    chart.layers.push_back(through_middles({Mark::line, ink, "all states", 1.25}, edges, total));
  for (const std::size_t state : subject.coloured) {
    const Layer curve{Mark::curve, colour_of(subject, state), state_label(subject, state), 2};
    chart.layers.push_back(through_middles(curve, edges, densities.row(state)));
  }
  figure.charts.push_back(std::move(chart));
  if (histogram.outliers == 0) return;
  figure.omissions.push_back(fmt::format("The histogram of {} leaves out {} far from the rest.",
                                         variable.name, io::counted(histogram.outliers, "value")));
}

void add_symbols(Figure& figure, const Subject& subject, const Variable& variable, bool modelled) {
  const std::vector<std::size_t> symbols = variable.common_symbols(most_symbols);
  const Matrix weights = weights_by_cell(subject, symbols.size() + 1, [&](std::size_t step) {
    if (std::isnan(variable(step))) return symbols.size() + 1;
    const auto symbol = static_cast<std::size_t>(variable(step));
    return static_cast<std::size_t>(std::find(symbols.begin(), symbols.end(), symbol) -
                                    symbols.begin());
  });
  std::vector<std::string> names;
  for (const std::size_t symbol : symbols) names.push_back(variable.symbol_name(symbol));
  const std::size_t first = figure.charts.size();
  double top = 1e-3;
  for (const std::size_t state : subject.coloured) {
    Layer bars{Mark::area, colour_of(subject, state), "", 0.75};
    Layer points{Mark::points, ink, "share in the data", 6};
    for (std::size_t index = 0; index < symbols.size(); ++index) {
      const auto below = [&](double shift) {
        return subject.model.emissions()->cdf(state, variable.column,
                                              static_cast<double>(symbols[index]) + shift);
      };
      const double middle = static_cast<double>(index) + 0.5;
      if (modelled) add_box(bars, {0, below(0.5) - below(-0.5)}, {middle - 0.35, middle + 0.35});
      points.add(weights(state, index) / sum(weights.row(state)), middle);
    }
    top = std::max({top, range_of(bars.x).high, range_of(points.x).high});
    figure.charts.push_back(
        {state_label(subject, state), {}, lane_axis(variable.name, names), {bars, points}});
  }
  for (Chart& chart : std::span(figure.charts).subspan(first))
    chart.x = number_axis("probability", {0, 1.08 * top});
  const std::size_t all = subject.schema.columns[variable.column].symbols.size();
  if (all <= most_symbols) return;
  figure.omissions.push_back(fmt::format("Of the {} symbols of {}, the {} commonest are drawn.",
                                         all, variable.name, most_symbols));
}

}  // namespace

Figure distributions(const Subject& subject) {
  Figure figure{"Distributions"};
  if (!subject.model.exact()) return omitted(figure.title, inexact_cause);
  std::string of_numbers;
  std::string of_symbols;
  std::string lack;
  for (const Variable& variable : emitted_variables(subject)) {
    lack = lack_of_distribution(subject, variable);
    if (variable.kind == Variable::Kind::symbol) {
      add_symbols(figure, subject, variable, lack.empty());
      of_symbols = "A bar is the probability that a state emits a symbol. ";
    } else {
      add_densities(figure, subject, variable, lack.empty());
      of_numbers =
          "Each state's distribution is scaled by its share of the steps, so their sum "
          "should follow the histogram. ";
    }
  }
  if (lack.empty()) {
    figure.caption = io::trimmed(of_numbers + of_symbols);
  } else {
    figure.omissions.push_back(lack);
  }
  return figure;
}

}  // namespace onegin::views
